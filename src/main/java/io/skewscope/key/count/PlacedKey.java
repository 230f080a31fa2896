package io.skewscope.key.count;

import io.skewscope.key.Key;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A key, with the partition that some of its records went to. */
public record PlacedKey(Key key, int partition) {
    /** The partition of a record on which the partitioner failed. */
    public static final int FAILED = -1;

    /**
     * The partition of the records that went into a combiner. The records that came out of it have their real
     * partition.
     */
    public static final int BEFORE_COMBINING = -2;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /**
     * Returns the key's bytes followed by the partition. The pair is counted in this form, and a profile's checksum
     * covers it.
     */
    public Key packed() {
        byte[] bytes = new byte[key.length() + Integer.BYTES];
        packInto(bytes);
        return Key.of(bytes);
    }

    void packInto(byte[] bytes) {
        System.arraycopy(key.array(), key.offset(), bytes, 0, key.length());
        INTS.set(bytes, key.length(), partition);
    }

    public static PlacedKey unpack(Key packed) {
        int length = packed.length() - Integer.BYTES;
        return new PlacedKey(packed.slice(0, length), (int) INTS.get(packed.array(), packed.offset() + length));
    }
}
