package io.skewscope.engine.partition;

import io.skewscope.base.error.Warning;
import io.skewscope.key.Key;
import java.util.List;

/** Assigns keys to partitions for a fixed number of reducers. Several threads may call it at once. */
public interface Partitioner {
    /** Returns the key's partition, or throws a {@link PartitionFailure} if the job would fail. */
    int partition(Key key);

    /** Returns the first key of each partition after the first, if the output is sorted. */
    default List<Key> splitPoints() {
        return List.of();
    }

    default List<Warning> warnings() {
        return List.of();
    }
}
