package io.skewscope.key.bytes;

/** Computes {@code h = 31h + b} over signed bytes, eight bytes at a time. */
public final class Polynomial {
    private static final long EVEN_BYTES = 0x00ff_00ff_00ff_00ffL;
    private static final long EVEN_PAIRS = 0x0000_ffff_0000_ffffL;

    /**
     * For n bytes, {@code POWERS} holds 31^n, and {@code EXCESS} holds what adding 128 to each byte adds to the hash.
     */
    private static final int[] POWERS = {1, 0, 0, 0, 0, 0, 0, 0, 0};

    private static final int[] EXCESS = new int[POWERS.length];

    static {
        for (int bytes = 1; bytes < POWERS.length; bytes++) {
            POWERS[bytes] = 31 * POWERS[bytes - 1];
            EXCESS[bytes] = 31 * EXCESS[bytes - 1] + 128;
        }
    }

    private Polynomial() {}

    public static int of(int start, byte[] array, int offset, int length) {
        int hash = start;
        int at = offset;
        for (int left = length; left > 0; left -= Long.BYTES, at += Long.BYTES) {
            int bytes = Math.min(left, Long.BYTES);
            // No lane is negative, so none borrows from the next. Bytes that are absent become leading zeros.
            long ones = (KeyHash.word(array, at, bytes) ^ Words.TOP_BITS) << (Long.SIZE - Byte.SIZE * bytes);
            long twos = 31 * (ones & EVEN_BYTES) + ((ones >>> 8) & EVEN_BYTES);
            long fours = 31 * 31 * (twos & EVEN_PAIRS) + ((twos >>> 16) & EVEN_PAIRS);
            hash = POWERS[bytes] * hash + 31 * 31 * 31 * 31 * (int) fours + (int) (fours >>> 32) - EXCESS[bytes];
        }
        return hash;
    }
}
