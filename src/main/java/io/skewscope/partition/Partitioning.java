package io.skewscope.partition;

import io.skewscope.keys.KeyCounts;

/** A way to partition keys, for any number of reducers. */
public interface Partitioning {
    /** As the engine's users know it: "HashPartitioner". */
    String title();

    /** For two reducers or more. */
    Partitioner build(int reducers);

    /** With one reducer, Hadoop never builds or calls the partitioner. */
    default Partitioner forCount(int reducers) {
        return reducers == 1 ? key -> 0 : build(reducers);
    }

    /** The same, having seen the keys, for one that samples them. The job's data is that many times the counts. */
    default Partitioning fittedTo(KeyCounts counts, double scale) {
        return this;
    }

    /** Whether it is set up for that many reducers: pins need their partitions, and split points fix the count. */
    default boolean allows(int reducers) {
        return true;
    }
}
