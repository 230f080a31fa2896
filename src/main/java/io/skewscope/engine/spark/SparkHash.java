package io.skewscope.engine.spark;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.sql.SqlType;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spark's two hashes: Murmur3 for SQL, and Java's {@code hashCode()} for RDDs. */
final class SparkHash {
    static final int SEED = 42;

    private SparkHash() {}

    /** Returns Spark SQL's hash. Each column's hash seeds the next, and a null changes nothing. */
    static Hashed sql(List<SqlType> types) {
        return new Hashed(
                "Spark SQL's hash",
                key -> {
                    List<@Nullable Key> values = Cells.unpack(key);
                    int hash = SEED;
                    for (int column = 0; column < values.size(); column++) {
                        Key value = values.get(column);
                        hash = value == null ? hash : murmur(types.get(column), value, hash);
                    }
                    return hash;
                },
                Hashed.Remainder.FLOOR);
    }

    static Hashed rdd(List<SqlType> types) {
        if (types.size() > 1) {
            throw new UserException(
                    "spark-rdd takes one column, since a tuple's hash depends on its class. Keep one %s.", Setting.KEY);
        }
        SqlType type = types.get(0);
        return new Hashed(
                "Spark's HashPartitioner",
                key -> {
                    Key value = Cells.unpack(key).get(0);
                    if (value == null) {
                        return 0;
                    }
                    return switch (type.kind()) {
                        case INT -> (int) Numbers.asLong(value);
                        case BIGINT -> Long.hashCode(Numbers.asLong(value));
                        default -> value.text().hashCode();
                    };
                },
                Hashed.Remainder.FLOOR);
    }

    private static int murmur(SqlType type, Key value, int seed) {
        if (type.isBytes()) {
            return ofBytes(value, seed);
        }
        return switch (type.kind()) {
            case BOOLEAN, BYTE, SHORT, INT, DATE -> ofInt((int) Numbers.asLong(value), seed);
            case FLOAT -> ofInt(Float.floatToIntBits((float) Numbers.asDouble(value)), seed);
            case DOUBLE -> ofLong(Double.doubleToLongBits(Numbers.asDouble(value)), seed);
            default -> ofLong(Numbers.asLong(value), seed);
        };
    }

    static int ofInt(int number, int seed) {
        return finish(absorb(seed, number), Integer.BYTES);
    }

    private static int ofLong(long number, int seed) {
        return finish(absorb(absorb(seed, (int) number), (int) (number >>> 32)), Long.BYTES);
    }

    /** Hashes bytes as Spark does, treating each trailing byte as a signed block of its own. */
    private static int ofBytes(Key bytes, int seed) {
        int state = seed;
        int at = 0;
        for (; at + Integer.BYTES <= bytes.length(); at += Integer.BYTES) {
            state = absorb(
                    state,
                    (bytes.at(at) & 0xff)
                            | (bytes.at(at + 1) & 0xff) << 8
                            | (bytes.at(at + 2) & 0xff) << 16
                            | bytes.at(at + 3) << 24);
        }
        for (; at < bytes.length(); at++) {
            state = absorb(state, bytes.at(at));
        }
        return finish(state, bytes.length());
    }

    /** Murmur3's step for one block of four bytes, which are read little-endian. */
    private static int absorb(int state, int block) {
        int scrambled = Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
        return Integer.rotateLeft(state ^ scrambled, 13) * 5 + 0xe6546b64;
    }

    private static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ hash >>> 16) * 0x85ebca6b;
        hash = (hash ^ hash >>> 13) * 0xc2b2ae35;
        return hash ^ hash >>> 16;
    }
}
