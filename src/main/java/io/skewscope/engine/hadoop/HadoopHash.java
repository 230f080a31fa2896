package io.skewscope.engine.hadoop;

import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;

/** Hadoop's {@code HashPartitioner} and {@code RehashPartitioner}, over each Writable's {@code hashCode()}. */
public final class HadoopHash {
    private static final int REHASH_SEED = 1591267453;

    private HadoopHash() {}

    public static Hashed plain(WritableType type) {
        return new Hashed(
                "HashPartitioner",
                key -> hashCode(type, key),
                Hashed.Remainder.MASK,
                Hashed.Reach.WHOLE_KEY,
                type == WritableType.TEXT ? plain(WritableType.JAVA_STRING) : null);
    }

    public static Hashed rehashed(WritableType type) {
        return new Hashed(
                "RehashPartitioner",
                key -> {
                    int hash = hashCode(type, key) ^ REHASH_SEED;
                    hash ^= (hash >>> 20) ^ (hash >>> 12);
                    return hash ^ (hash >>> 7) ^ (hash >>> 4);
                },
                Hashed.Remainder.MASK);
    }

    /**
     * Returns the Writable's hash. A long is truncated, not folded, and so is a double's bit pattern: 1.0, 0.5 and
     * 100.0 all hash to 0.
     */
    public static int hashCode(WritableType type, Key key) {
        return switch (type) {
            case TEXT, BYTES -> Hashed.polynomial(1, key, 0, key.length());
            case JAVA_STRING -> key.text().hashCode();
            case INT, VINT, LONG, VLONG -> (int) Numbers.asLong(key);
            case FLOAT -> Float.floatToIntBits((float) Numbers.asDouble(key));
            case DOUBLE -> (int) Double.doubleToLongBits(Numbers.asDouble(key));
        };
    }
}
