package io.skewscope.cli.option;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.partition.Sampling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Options for how a stage partitions its keys. */
public final class PartitionOptions {
    @Mixin
    public KeyOptions key = new KeyOptions();

    @Option(
            names = "--partitioner",
            paramLabel = "P",
            order = 11,
            completionCandidates = Converters.Partitioners.class,
            description = "One of ${COMPLETION-CANDIDATES}; a class; or a Java source file. Default: hash.")
    @Nullable
    public String partitioner;

    @Option(names = "--pin", paramLabel = "KEY=N", order = 40, description = "That key owns partition N. Repeatable.")
    List<String> pins = new ArrayList<>();

    @Option(
            names = "--classpath",
            paramLabel = "PATH",
            order = 41,
            description = "Jars and folders that hold your classes.")
    List<String> classpath = new ArrayList<>();

    @Option(
            names = "--key-class",
            paramLabel = "CLASS",
            order = 42,
            description = "Your own key class, built from the key's columns.")
    @Nullable
    String keyClass;

    @Option(
            names = "--partition-file",
            paramLabel = "FILE",
            order = 43,
            description = "The split points of total-order. Default: sampled.")
    @Nullable
    String partitionFile;

    public PartitionRequest request(Sampling sampling) {

        return new PartitionRequest(
                partitioner, key.request(keyClass), pins, partitionFile, sampling, ClassPaths.split(classpath));
    }
}
