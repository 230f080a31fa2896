package io.skewscope.engine;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Sources;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.KeySchema;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Everything that a shuffle is resolved from: the user's options, the input's key schema, and the job's properties.
 *
 * @param scratch a folder for compiled classes
 */
public record ShuffleSetup(
        PartitionRequest request,
        KeySchema schema,
        JobProperties properties,
        Sources sources,
        Watchdog watchdog,
        Supplier<Path> scratch) {
    public ShuffleSetup with(JobProperties others) {
        return new ShuffleSetup(request, schema, others, sources, watchdog, scratch);
    }

    public ShuffleSetup with(PartitionRequest other) {
        return new ShuffleSetup(other, schema, properties, sources, watchdog, scratch);
    }

    public KeyRequest key() {
        return request.key();
    }

    public int columns() {
        return schema.columns().size();
    }

    public void refusePartitionFile(PartitionerKind kind) {
        if (request.partitionFile() != null) {
            throw new UserException(
                    "%s is for total order, and the partitioner is %s. Pass %s total-order.",
                    Setting.PARTITION_FILE, kind.label(), Setting.PARTITIONER);
        }
    }
}
