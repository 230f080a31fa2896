package io.skewscope.engine.partition;

import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.bytes.Polynomial;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Partitions by the remainder of a 32-bit hash.
 *
 * @param textbook the hash that tutorials wrongly give for this one, or null
 */
public record Hashed(
        String title,
        ToIntFunction<Key> hash,
        Remainder remainder,
        Reach reach,
        @Nullable Hashed textbook) implements PartitionerFactory {
    /** The part of a key that is hashed. */
    public enum Reach {
        WHOLE_KEY,
        FIELDS,
        /** Bytes at fixed offsets are hashed, which fails for a key that is too short. */
        SLICE
    }

    public Hashed(String title, ToIntFunction<Key> hash, Remainder remainder) {
        this(title, hash, remainder, Reach.WHOLE_KEY, null);
    }
    /** The way that negative hashes are handled. */
    public enum Remainder {
        /** {@code (h & Integer.MAX_VALUE) % R}, in Hadoop and Hive. */
        MASK,
        /** {@code floorMod(h, R)}, in Spark. */
        FLOOR
    }

    /** Returns the number whose floor modulus is the partition. */
    public int dividend(Key key) {
        int code = hash.applyAsInt(key);
        return remainder == Remainder.MASK ? code & Integer.MAX_VALUE : code;
    }

    @Override
    public Partitioner build(int reducers) {
        return key -> Math.floorMod(dividend(key), reducers);
    }

    @Override
    public boolean readsPartOfKey() {
        return reach != Reach.WHOLE_KEY;
    }

    @Override
    public HashSteps explain(Key key, KeyFormat format, Partitioner partitioner, int reducers) {
        if (reducers == 1 && reach == Reach.SLICE) {
            return HashSteps.ONE_REDUCER;
        }
        HashSteps.Textbook other = textbook == null
                ? null
                : new HashSteps.Textbook(
                        textbook.hash.applyAsInt(key),
                        textbook.forCount(reducers).partition(key));
        boolean differs = other != null && other.partition() != partitioner.partition(key);
        int code = hash.applyAsInt(key);
        String working = remainder == Remainder.FLOOR
                ? "floorMod(" + code + ", " + reducers + ")"
                : "(" + code + " & 0x7fffffff) % " + reducers + " = " + dividend(key) + " % " + reducers;
        return new HashSteps(working + " = " + partitioner.partition(key), code, differs ? other : null);
    }

    /** Computes {@code h = 31h + b} over signed bytes. With a start of 1, "a" gives 31 + 97 = 128. */
    public static int polynomial(int start, Key key, int from, int to) {
        return Polynomial.of(start, key.array(), key.offset() + from, to - from);
    }
}
