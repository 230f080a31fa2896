package io.skewscope.model.load;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.Numbers;
import io.skewscope.key.count.Counts;
import io.skewscope.key.count.JoinedCounts;
import io.skewscope.key.count.KeyCounts;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What each key adds to the shuffle. Sums are doubles, which are exact for whole numbers up to 9 x 10^15.
 *
 * @param counts the keys' counts; in a join only the input's side is scaled up, since only that can be a sample
 * @param keySize a key's serialized size
 * @param uncombined the counts from before a combiner that was really run
 */
public record Workload(
        Counts counts,
        ToIntFunction<Key> keySize,
        Shuffle shuffle,
        @Nullable KeyCounts uncombined,
        Buckets buckets) {
    /**
     * Describes the buckets in a query's counts. Spark sends back only the heaviest keys, and sums the others in
     * buckets of one entry each.
     *
     * @param keysIn how many keys an entry stands for if it is a bucket, and otherwise 0
     * @param furtherKeys how many more keys there are than entries
     */
    public record Buckets(ToLongFunction<Key> keysIn, long furtherKeys) {
        public static final Buckets NONE = new Buckets(key -> 0, 0);
    }

    /** Returns the workload for counts that list every key and that no real combiner has changed. */
    public static Workload of(Counts counts, KeyFormat format, Shuffle shuffle) {
        return new Workload(counts, format::serializedSize, shuffle, null, Buckets.NONE);
    }

    /** Returns a workload of only the records as counted, with no scaling, combining or bytes. */
    public static Workload recordsOf(KeyCounts counts) {
        return new Workload(
                counts, Key::length, new Shuffle(1, null, Shuffle.Combining.NONE, 1, false), null, Buckets.NONE);
    }

    public long distinctKeys() {
        return counts.distinctKeys() + buckets.furtherKeys;
    }

    /** Returns whether the counts have both sides of a join. */
    public boolean isJoined() {
        return counts instanceof JoinedCounts;
    }

    /** Returns a workload with only the keys that {@code kept} accepts. */
    public Workload where(Predicate<Key> kept) {
        return new Workload(counts.where(kept), keySize, shuffle, null, buckets);
    }

    public Workload beforeCombining() {
        return new Workload(
                requireNonNullElse(uncombined, counts), keySize, shuffle.with(Shuffle.Combining.NONE), null, buckets);
    }

    public Workload with(Shuffle other) {
        return new Workload(counts, keySize, other, null, buckets);
    }

    /** Returns whether each key costs just its records, so that a partition's load is simply its record count. */
    public boolean costsItsRecords(KeyCost cost) {
        return cost == LoadUnit.RECORDS && !isJoined();
    }

    /**
     * Returns a faster workload for a caller that needs only the keys' costs. It omits bytes if the cost ignores them.
     */
    public Workload onlyFor(KeyCost cost) {
        return costsItsRecords(cost)
                ? with(new Shuffle(
                        shuffle.scale(), shuffle.maps(), shuffle.combining(), shuffle.compressionRatio(), false))
                : this;
    }

    /** Shares the keys among one visitor for each core, and returns the visitors. */
    public <V extends LoadVisitor> List<V> fold(Supplier<V> newVisitor) {
        Supplier<Sizer<V>> newSizer = () -> new Sizer<>(this, newVisitor.get());
        return (counts instanceof JoinedCounts joined
                        ? joined.fold(newSizer)
                        : counts.ofInput().fold(newSizer))
                .stream().map(Sizer::visitor).toList();
    }

    /** Visits the keys on this thread. */
    public void forEach(LoadVisitor visitor) {
        if (counts instanceof JoinedCounts joined) {
            joined.forEach(new Sizer<>(this, visitor));
        } else {
            counts.ofInput().forEach(new Sizer<>(this, visitor));
        }
    }

    /** The bytes that the counted records of a key put into the shuffle, after scaling and combining. */
    double shuffledBytes(Key key, long counted, long valueBytes) {
        return shuffle.bytesKnown() ? bytes(key, counted, valueBytes) * (shuffle.records(counted) / counted) : 0;
    }

    private double bytes(Key key, long counted, long valueBytes) {
        if (!shuffle.bytesKnown()) {
            return 0;
        }
        int size = keySize.applyAsInt(key);
        return ((double) counted * (Numbers.vintSize(size) + size) + (double) valueBytes) / shuffle.compressionRatio();
    }

    private record Sizer<V extends LoadVisitor>(Workload workload, V visitor)
            implements KeyVisitor, JoinedCounts.Visitor {
        @Override
        public void visit(Key key, long counted, long valueBytes) {
            visitor.visit(
                    key, workload.shuffle.records(counted), workload.shuffledBytes(key, counted, valueBytes), null);
        }

        @Override
        public void visit(Key key, long counted, long valueBytes, JoinedCounts.OtherSide other) {
            double scale = workload.shuffle.scale();
            JoinLoad joined = new JoinLoad(
                    (double) other.records(),
                    workload.bytes(key, other.records(), other.valueBytes()),
                    scale * other.outputRows());
            visitor.visit(
                    key,
                    scale * (double) counted + joined.otherRecords(),
                    scale * workload.bytes(key, counted, valueBytes) + joined.otherBytes(),
                    joined);
        }
    }
}
