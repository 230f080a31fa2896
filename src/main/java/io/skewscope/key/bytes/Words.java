package io.skewscope.key.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of an array as one number, the first lowest. */
public final class Words {
    /** Set in a byte that is not ASCII. */
    public static final long TOP_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long at(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public static void put(byte[] bytes, int offset, long word) {
        LONGS.set(bytes, offset, word);
    }

    /** Two moves beat a call, so it may write two whole words, however few the bytes. */
    public static void copy(byte[] from, int offset, byte[] to, int at, int length) {
        if (length <= 2 * Long.BYTES && offset <= from.length - 2 * Long.BYTES) {
            put(to, at, at(from, offset));
            put(to, at + Long.BYTES, at(from, offset + Long.BYTES));
        } else {
            System.arraycopy(from, offset, to, at, length);
        }
    }
}
