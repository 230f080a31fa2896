package io.skewscope.key.bytes;

/** {@code h = 31h + b} over signed bytes, worked out eight at a time. */
public final class Polynomial {
    private static final long EVEN_BYTES = 0x00ff_00ff_00ff_00ffL;
    private static final long EVEN_PAIRS = 0x0000_ffff_0000_ffffL;

    /** For each number of bytes: 31 to that power, and what it adds to their hash that 128 was added to each. */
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
