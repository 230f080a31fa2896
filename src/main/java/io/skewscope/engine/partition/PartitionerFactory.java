package io.skewscope.engine.partition;

import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.count.KeyCounts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A way to partition keys, for any number of reducers. */
public interface PartitionerFactory {
    int MAX_REDUCERS = 1_000_000;
    /** Returns the name that the engine's users know, such as "HashPartitioner". */
    String title();

    /** Builds the partitioner for two or more reducers. */
    Partitioner build(int reducers);

    /**
     * Returns the partitioner for any number of reducers. With one, Hadoop never builds or calls the job's partitioner.
     */
    default Partitioner forCount(int reducers) {
        return reducers == 1 ? key -> 0 : build(reducers);
    }

    /**
     * Returns this factory fitted to the keys, which matters if it samples them.
     *
     * @param scale the size of the job's data as a multiple of the counts
     * @param leftOut keys that will never reach this partitioner
     */
    default PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        return this;
    }

    /** Returns whether this many reducers can be used. Pins need their partitions, and split points fix the number. */
    default boolean allows(int reducers) {
        return true;
    }

    /**
     * Returns whether each partition gets a range of keys, so that another number of reducers needs other split points.
     */
    default boolean ordersKeys() {
        return false;
    }

    /** Returns a function that encodes split points as the file that the job reads, if the job needs nothing else. */
    default Optional<Function<List<Key>, byte[]>> splitPointWriter() {
        return Optional.empty();
    }

    default boolean readsPartOfKey() {
        return false;
    }

    default Set<Key> pinnedKeys() {
        return Set.of();
    }

    /** Returns the user's class, if this partitioner is one. Such a class may read more than the key. */
    default Optional<UserCode> userCode() {
        return Optional.empty();
    }

    /**
     * Explains the key's partition. The {@code partitioner} must come from this factory, for the same {@code reducers}.
     */
    default HashSteps explain(Key key, KeyFormat format, Partitioner partitioner, int reducers) {
        List<Key> points = partitioner.splitPoints();
        if (reducers == 1 || points.isEmpty()) {
            return reducers == 1 ? HashSteps.ONE_REDUCER : HashSteps.unhashed("So says " + title() + ".");
        }
        int partition = partitioner.partition(key);
        return HashSteps.unhashed(
                (partition == 0 ? "" : format.label(points.get(partition - 1)).quoted() + " <= ") + "key"
                        + (partition == points.size()
                                ? ""
                                : " < " + format.label(points.get(partition)).quoted()));
    }
}
