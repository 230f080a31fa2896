package io.skewscope.engine.hive;

import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.sql.SqlType;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntBiFunction;
import org.apache.commons.codec.digest.MurmurHash2;
import org.apache.commons.codec.digest.MurmurHash3;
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

                    // Hive 3's vectorized sink hashes a key whose columns are all null with Murmur2.
                    return nullMark == 0 && values.stream().allMatch(Objects::isNull)
                            ? MurmurHash2.hash32(sortKey.toByteArray(), sortKey.size(), 0)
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

    @SuppressWarnings("deprecation") // It is deprecated for sign-extending the trailing bytes, which Hive does too.
    private static int murmur(Key bytes, int seed) {
        return MurmurHash3.hash32(bytes.array(), bytes.offset(), bytes.length(), seed);
    }
}
