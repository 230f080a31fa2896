package io.skewscope.engine;

import io.skewscope.engine.partition.Sampling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for partitioning.
 *
 * @param partitioner a built-in's name, a class name or a source file; null to take it from the properties
 * @param pins the keys pinned to partitions, each as the user typed it: {@code KEY=N}
 */
public record PartitionRequest(
        @Nullable String partitioner,
        KeyRequest key,
        List<String> pins,
        @Nullable String partitionFile,
        Sampling sampling,
        List<String> classpath) {

    public PartitionRequest withPartitioner(String name) {
        return new PartitionRequest(name, key, pins, partitionFile, sampling, classpath);
    }

    public PartitionRequest withKey(KeyRequest other) {
        return new PartitionRequest(partitioner, other, pins, partitionFile, sampling, classpath);
    }
}
