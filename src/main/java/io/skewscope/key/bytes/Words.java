package io.skewscope.key.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes eight bytes of an array as one little-endian long. */
public final class Words {
    /** The top bit of each byte, which is set only in bytes that are not ASCII. */
    public static final long TOP_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long at(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public static void put(byte[] bytes, int offset, long word) {
        LONGS.set(bytes, offset, word);
    }

    /**
     * Copies bytes, using two word moves for a short run because they beat a call. It may therefore write 16 bytes,
     * however small the length.
     */
    public static void copy(byte[] from, int offset, byte[] to, int at, int length) {
        if (length <= 2 * Long.BYTES && offset <= from.length - 2 * Long.BYTES) {
            put(to, at, at(from, offset));
            put(to, at + Long.BYTES, at(from, offset + Long.BYTES));
        } else {
            System.arraycopy(from, offset, to, at, length);
        }
    }
}
