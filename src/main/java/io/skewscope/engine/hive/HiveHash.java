package io.skewscope.engine.hive;

import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.sql.Murmur3;
import io.skewscope.engine.sql.SqlType;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** The arithmetic of Hive's three hashes. */
final class HiveHash {
    private static final int V2_SEED = 104729;

    private HiveHash() {}

    static Hashed v1(List<SqlType> types) {
        return combined("Hive's v1 hash", types, (type, value) -> switch (type.kind()) {
            case INT -> (int) Numbers.asLong(value);
            case BIGINT -> Long.hashCode(Numbers.asLong(value));
            default -> Hashed.polynomial(0, value, 0, value.length());
        });
    }

    static Hashed v2(List<SqlType> types) {
        return combined(
                "Hive's v2 hash",
                types,
                (type, value) -> murmur(!type.isText() ? bigEndian(type, Numbers.asLong(value)) : value, V2_SEED));
    }

    /**
     * Returns Tez's "uniform" hash of the key as it is serialized for sorting. Each column starts with a marker, 0 or
     * 1, that puts nulls first or last.
     */
    static Hashed tez(List<SqlType> types, int nullMark) {
        return new Hashed(
                nullMark == 0 ? "Hive 3's hash on Tez" : "Hive's hash on Tez",
                key -> {
                    List<@Nullable Key> values = Cells.unpack(key);
                    ByteArrayOutputStream sortKey = new ByteArrayOutputStream();
                    for (int column = 0; column < values.size(); column++) {
                        Key value = values.get(column);
                        sortKey.write(value == null ? nullMark : 1 - nullMark);
                        if (value != null) {
                            writeSortable(types.get(column), value, sortKey);
                        }
                    }

                    return nullMark == 0 && values.stream().allMatch(Objects::isNull)
                            ? murmur2OfZeros(values.size())
                            : murmur(Key.of(sortKey.toByteArray()), 0);
                },
                Hashed.Remainder.MASK);
    }

    /**
     * Writes a value in Hive's sortable form, in which a number has its sign bit flipped. A string ends in 0, so the
     * bytes 0 and 1 within it are escaped as 1 1 and 1 2.
     */
    private static void writeSortable(SqlType type, Key value, ByteArrayOutputStream out) {
        if (!type.isText()) {
            byte[] bytes = bigEndian(type, Numbers.asLong(value)).toBytes();
            bytes[0] ^= (byte) 0x80;
            out.writeBytes(bytes);
            return;
        }
        for (int at = 0; at < value.length(); at++) {
            byte next = value.at(at);
            if (next == 0 || next == 1) {
                out.write(1);
                next++;
            }
            out.write(next);
        }
        out.write(0);
    }

    private static Hashed combined(String title, List<SqlType> types, ToIntBiFunction<SqlType, Key> ofField) {
        return new Hashed(
                title,
                key -> {
                    List<@Nullable Key> values = Cells.unpack(key);
                    int hash = 0;
                    for (int column = 0; column < values.size(); column++) {
                        Key value = values.get(column);
                        hash = 31 * hash + (value == null ? 0 : ofField.applyAsInt(types.get(column), value));
                    }
                    return hash;
                },
                Hashed.Remainder.MASK);
    }

    private static Key bigEndian(SqlType type, long number) {
        byte[] bytes = new byte[Long.BYTES];
        ByteBuffer.wrap(bytes).putLong(number);
        return Key.of(bytes).slice(type.kind() == SqlType.Kind.INT ? Integer.BYTES : 0, Long.BYTES);
    }

    /** Computes Murmur3, except that the trailing bytes are sign-extended. */
    private static int murmur(Key bytes, int seed) {
        int tail = 0;
        for (int at = bytes.length() & ~3; at < bytes.length(); at++) {
            tail ^= bytes.at(at) << (8 * (at & 3));
        }
        return Murmur3.finish(Murmur3.absorbBlocks(seed, bytes) ^ Murmur3.scramble(tail), bytes.length());
    }

    /**
     * Returns Murmur2 of that many zero bytes, which is how Hive 3's vectorized sink hashes a key whose columns are
     * all null. Zero bytes mix nothing in, so only Murmur2's multiplications are left.
     */
    private static int murmur2OfZeros(int length) {
        int multiplier = 0x5bd1e995;
        int hash = length;
        for (int done = 0; done < length; done += Integer.BYTES) {
            hash *= multiplier;
        }
        hash = (hash ^ hash >>> 13) * multiplier;
        return hash ^ hash >>> 15;
    }
}
