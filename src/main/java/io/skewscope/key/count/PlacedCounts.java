package io.skewscope.key.count;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.SortedKeys;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The records of each key in each partition that they went to. A key that its partitioner splits has an entry for each
 * partition.
 */
public final class PlacedCounts implements AutoCloseable {
    /** Receives one entry. The key's bytes are reused after the call, so a visitor that keeps a key must copy it. */
    public interface Visitor {
        void visit(Key key, int partition, long records, long valueBytes);
    }

    private record Unpacker<V extends Visitor>(V visitor) implements KeyVisitor {
        @Override
        public void visit(Key packed, long records, long valueBytes) {
            PlacedKey placed = PlacedKey.unpack(packed);
            visitor.visit(placed.key(), placed.partition(), records, valueBytes);
        }
    }

    private final KeyCounts packed;

    /** The counts must have been made through {@link #adder}, or of {@link PlacedKey#packed} keys. */
    public PlacedCounts(KeyCounts packed) {
        this.packed = packed;
    }

    /** Returns a visitor that adds entries to the tally. Like the tally, it is for one thread. */
    public static Visitor adder(Tally tally) {
        return new Visitor() {
            private byte[] bytes = new byte[64];

            @Override
            public void visit(Key key, int partition, long records, long valueBytes) {
                int length = key.length() + Integer.BYTES;
                bytes = bytes.length < length ? new byte[2 * length] : bytes;
                new PlacedKey(key, partition).packInto(bytes);
                tally.add(bytes, 0, length, records, valueBytes);
            }
        };
    }

    /** The number of pairs of a key and a partition. */
    public long entries() {
        return packed.distinctKeys();
    }

    public void forEach(Visitor visitor) {
        packed.forEach(new Unpacker<>(visitor));
    }

    /** Shares the entries among one visitor for each core, and returns the visitors. */
    public <V extends Visitor> List<V> fold(Supplier<V> newVisitor) {
        return packed.fold(() -> new Unpacker<>(newVisitor.get())).stream()
                .map(Unpacker::visitor)
                .toList();
    }

    /**
     * Visits the entries in the given key order, breaking ties by bytes. A key's partitions ascend, with negative ones
     * last.
     */
    public void forEachInOrder(Comparator<Key> order, Visitor visitor) {
        packed.forEachInOrder(
                Comparator.comparing((Key entry) -> PlacedKey.unpack(entry).key(), order)
                        .thenComparing(Comparator.naturalOrder()),
                new Unpacker<>(visitor));
    }

    /**
     * Returns the entries as a profile stores them: packed, in a fixed order, and with each key spelled by the
     * function.
     */
    public SortedKeys toStore(UnaryOperator<Key> rawBytes) {
        return visitor -> packed.forEachInOrder(
                (entry, records, valueBytes) -> visitor.visit(rekeyed(entry, rawBytes), records, valueBytes));
    }

    /** Returns the counts under new keys, adding up keys that become equal. This object must not be used afterwards. */
    public PlacedCounts rekeyed(UnaryOperator<Key> newKey) {
        return new PlacedCounts(packed.rekeyed(entry -> rekeyed(entry, newKey)));
    }

    private static Key rekeyed(Key entry, UnaryOperator<Key> newKey) {
        PlacedKey placed = PlacedKey.unpack(entry);
        Key key = newKey.apply(placed.key());
        return key.equals(placed.key()) ? entry : new PlacedKey(key, placed.partition()).packed();
    }

    /** Returns a copy with only the partitions that {@code kept} accepts. */
    public PlacedCounts inPartitions(IntPredicate kept) {
        return new PlacedCounts(
                packed.where(entry -> kept.test(PlacedKey.unpack(entry).partition())));
    }

    /** Returns each key's counts, summed over all partitions. */
    public KeyCounts wholeKeys() {
        KeyCounter counter = newCounter();
        fold(() -> {
            Tally tally = counter.newTally();
            return (Visitor) (key, partition, records, valueBytes) -> tally.add(key, records, valueBytes);
        });
        return counter.finish();
    }

    /** An empty counter that shares this one's memory budget and spill file. */
    public KeyCounter newCounter() {
        return packed.newCounter();
    }

    @Override
    public void close() {
        packed.close();
    }
}
