package io.skewscope.engine.partition;

import io.skewscope.key.Key;
import io.skewscope.key.count.KeyCounts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A way to partition keys, for any number of reducers. */
public interface PartitionerFactory {
    int MAX_REDUCERS = 1_000_000;
    /** As the engine's users know it: "HashPartitioner". */
    String title();

    /** For two reducers or more. */
    Partitioner build(int reducers);

    /** With one reducer, Hadoop never builds or calls the partitioner. */
    default Partitioner forCount(int reducers) {
        return reducers == 1 ? key -> 0 : build(reducers);
    }

    /**
     * The same, having seen the keys, for one that samples them.
     *
     * @param scale how many times the counts the job's data is
     * @param leftOut keys that will never reach it
     */
    default PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        return this;
    }

    /** Whether it is set up for that many reducers: pins need their partitions, and split points fix the count. */
    default boolean allows(int reducers) {
        return true;
    }

    /** Whether it gives each partition a range of keys, so that another count needs other split points. */
    default boolean ordersKeys() {
        return false;
    }

    /** What writes its split points as the file that the job reads, if they are all that it needs. */
    default Optional<Function<List<Key>, byte[]>> splitPointWriter() {
        return Optional.empty();
    }

    default boolean readsPartOfKey() {
        return false;
    }

    default Set<Key> pinnedKeys() {
        return Set.of();
    }

    /** Present where it is a class of the user's, which may look at more than the key. */
    default Optional<UserCode> userCode() {
        return Optional.empty();
    }

    /** How the key's partition comes about. The partitioner is this one's own, for that many reducers. */
    default HashSteps explain(Key key, Partitioner partitioner, int reducers) {
        List<Key> points = partitioner.splitPoints();
        if (reducers == 1 || points.isEmpty()) {
            return reducers == 1 ? HashSteps.NotHashed.NEVER_CALLED : new HashSteps.Opaque(title());
        }
        int partition = partitioner.partition(key);
        return new HashSteps.InRange(
                partition == 0 ? null : points.get(partition - 1),
                partition == points.size() ? null : points.get(partition));
    }
}
