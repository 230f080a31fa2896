package io.skewscope.model.load;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.Numbers;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.key.count.Paired;
import io.skewscope.key.count.Placed;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What each key adds to the shuffle. Sums are doubles, which are exact for whole numbers up to 9 x 10^15.
 *
 * @param keySize a key's serialized size
 * @param uncombined the counts from before a combiner that was really run
 * @param paired whether the keys are {@link Paired}, of which only the input's side is scaled
 */
public record Workload(
        KeyCounts counts,
        ToIntFunction<Key> keySize,
        Shuffle shuffle,
        @Nullable KeyCounts uncombined,
        boolean paired,
        Bundles bundles) {
    /**
     * Entries that each stand for keys which are not listed.
     *
     * @param keysIn 0 for an ordinary key
     * @param furtherKeys how many more keys there are than entries
     */
    public record Bundles(ToLongFunction<Key> keysIn, long furtherKeys) {
        static final Bundles NONE = new Bundles(key -> 0, 0);
    }

    public Workload(
            KeyCounts counts,
            ToIntFunction<Key> keySize,
            Shuffle shuffle,
            @Nullable KeyCounts uncombined,
            boolean paired) {
        this(counts, keySize, shuffle, uncombined, paired, Bundles.NONE);
    }

    public long distinctKeys() {
        return counts.distinctKeys() + bundles.furtherKeys;
    }

    /** Just some of its keys. */
    public Workload where(Predicate<Key> kept) {
        return new Workload(counts.where(kept), keySize, shuffle, null, paired, bundles);
    }

    public Workload(KeyCounts counts, ToIntFunction<Key> keySize, Shuffle shuffle) {
        this(counts, keySize, shuffle, null, false);
    }

    public Workload beforeCombining() {
        return new Workload(
                requireNonNullElse(uncombined, counts),
                keySize,
                shuffle.with(Shuffle.Combining.NONE),
                null,
                paired,
                bundles);
    }

    /** Just the records, as they were counted. */
    public static Workload recordsOf(KeyCounts counts) {
        return new Workload(counts, Key::length, new Shuffle(1, null, Shuffle.Combining.NONE, 1, false));
    }

    public Workload with(Shuffle other) {
        return new Workload(counts, keySize, other, null, paired, bundles);
    }

    /** For one who needs only loads in that unit: it spares working out each key's bytes where it can. */
    public Workload onlyIn(LoadUnit unit) {
        return unit == LoadUnit.BYTES || paired
                ? this
                : with(new Shuffle(
                        shuffle.scale(), shuffle.maps(), shuffle.combining(), shuffle.compressionRatio(), false));
    }

    /** The same records, counted under {@link Placed} keys. */
    public Workload placed(KeyCounts placed) {
        return new Workload(placed, pair -> keySize.applyAsInt(Placed.key(pair)), shuffle);
    }

    /** Shares the keys among one visitor for each core, and returns the visitors. */
    public <V extends LoadVisitor> List<V> fold(Supplier<V> newVisitor) {
        return counts.fold(() -> new Pricer<>(this, newVisitor.get())).stream()
                .map(Pricer::visitor)
                .toList();
    }

    /** On this thread. */
    public void forEach(LoadVisitor visitor) {
        counts.forEach(new Pricer<>(this, visitor));
    }

    private record Pricer<V extends LoadVisitor>(Workload workload, V visitor) implements KeyVisitor {
        @Override
        public void visit(Key key, long counted, long valueBytes) {
            if (workload.paired) {
                visitPair(key, counted, valueBytes);
            } else {
                double records = workload.shuffle.records(counted);
                double bytes =
                        workload.shuffle.bytesKnown() ? bytes(key, counted, valueBytes) * (records / counted) : 0;
                visitor.visit(key, records, bytes, null);
            }
        }

        private void visitPair(Key paired, long counted, long valueBytes) {
            Key key = Paired.key(paired);
            ByteBuffer figures = Paired.figures(paired);
            long others = figures.getLong();
            double scale = workload.shuffle.scale();
            Matched matched =
                    new Matched((double) others, bytes(key, others, figures.getLong()), scale * figures.getDouble());
            visitor.visit(
                    key,
                    scale * (double) counted + matched.otherRecords(),
                    scale * bytes(key, counted, valueBytes) + matched.otherBytes(),
                    matched);
        }

        private double bytes(Key key, long counted, long valueBytes) {
            if (!workload.shuffle.bytesKnown()) {
                return 0;
            }
            int size = workload.keySize.applyAsInt(key);
            return ((double) counted * (Numbers.vintSize(size) + size) + (double) valueBytes)
                    / workload.shuffle.compressionRatio();
        }
    }
}
