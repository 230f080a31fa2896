package io.skewscope.key.bytes;

/** The seeded, well-mixed hash by which keys are counted. No engine uses this hash. */
public final class KeyHash {
    private static final long ODD_A = 0x9e3779b97f4a7c15L;
    private static final long ODD_B = 0xc2b2ae3d27d4eb4fL;

    private KeyHash() {}

    public static long of(byte[] array, int offset, int length, long seed) {
        long state = seed + length * ODD_B;
        int at = offset;
        int left = length;
        for (; left > 16; at += 16, left -= 16) {
            state = mix(Words.at(array, at), Words.at(array, at + 8), state);
        }
        return mix(word(array, at, Math.min(left, 8)), word(array, at + 8, Math.max(left - 8, 0)), state);
    }

    public static long mix(long low, long high, long seed) {
        long folded = fold(low, high, seed) * ODD_A;
        return folded ^ (folded >>> 32);
    }

    /** Does the first half of {@link #mix}, for callers that multiply the result themselves. */
    public static long fold(long low, long high, long seed) {
        long left = low ^ (seed ^ ODD_A);
        long right = high ^ ((seed * ODD_A) ^ ODD_B);
        return Math.multiplyHigh(left, right) ^ (left * right);
    }

    /** Reads up to eight bytes as a little-endian number. */
    public static long word(byte[] array, int offset, int length) {
        if (offset <= array.length - Long.BYTES) {
            // Shift in two halves, since Java treats a shift by 64 as a shift by 0.
            return Words.at(array, offset) & ~(-1L << (4 * length) << (4 * length));
        }
        long word = 0;
        for (int at = length - 1; at >= 0; at--) {
            word = word << 8 | (array[offset + at] & 0xff);
        }
        return word;
    }
}
