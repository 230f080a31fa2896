package io.skewscope.key.count;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The records of each key on both sides of a join, and the rows that the join gives for it. */
public final class JoinedCounts implements Counts {
    private static final int OTHER_SIDE_BYTES = 3 * Long.BYTES;

    /** A key's counts on the other side of the join, and the rows that the join outputs for it. */
    public record OtherSide(long records, long valueBytes, double outputRows) {}

    /** Receives a key with the input side's records and bytes. A visitor that keeps the key must copy it. */
    public interface Visitor {
        void visit(Key key, long records, long valueBytes, OtherSide other);
    }

    private record Unpacker<V extends Visitor>(V visitor) implements KeyVisitor {
        @Override
        public void visit(Key entry, long records, long valueBytes) {
            ByteBuffer other = ByteBuffer.wrap(
                    entry.array(), entry.offset() + entry.length() - OTHER_SIDE_BYTES, OTHER_SIDE_BYTES);
            visitor.visit(
                    keyOf(entry),
                    records,
                    valueBytes,
                    new OtherSide(other.getLong(), other.getLong(), other.getDouble()));
        }
    }

    /** Each entry is a key followed by its {@link OtherSide}. */
    private final KeyCounts packed;

    private JoinedCounts(KeyCounts packed) {
        this.packed = packed;
    }

    /** Collects the keys that the producer passes to the visitor it is given. The producer must pass each key once. */
    public static JoinedCounts collect(KeyCounter counter, Consumer<Visitor> producer) {
        Tally tally = counter.newTally();
        producer.accept((key, records, valueBytes, other) -> tally.add(
                Key.of(ByteBuffer.allocate(key.length() + OTHER_SIDE_BYTES)
                        .put(key.array(), key.offset(), key.length())
                        .putLong(other.records)
                        .putLong(other.valueBytes)
                        .putDouble(other.outputRows)
                        .array()),
                records,
                valueBytes));
        return new JoinedCounts(counter.finish());
    }

    private static Key keyOf(Key entry) {
        return entry.slice(0, entry.length() - OTHER_SIDE_BYTES);
    }

    @Override
    public long distinctKeys() {
        return packed.distinctKeys();
    }

    @Override
    public JoinedCounts where(Predicate<Key> kept) {
        return new JoinedCounts(packed.where(entry -> kept.test(keyOf(entry))));
    }

    @Override
    public KeyCounts ofInput() {
        KeyCounter counter = packed.newCounter();
        Tally tally = counter.newTally();
        forEach((key, records, valueBytes, other) -> {
            if (records > 0) {
                tally.add(key, records, valueBytes);
            }
        });
        return counter.finish();
    }

    public void forEach(Visitor visitor) {
        packed.forEach(new Unpacker<>(visitor));
    }

    /** Shares the keys among one visitor for each core, and returns the visitors. */
    public <V extends Visitor> List<V> fold(Supplier<V> newVisitor) {
        return packed.fold(() -> new Unpacker<>(newVisitor.get())).stream()
                .map(Unpacker::visitor)
                .toList();
    }
}
