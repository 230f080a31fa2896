package io.skewscope.key.bytes;

/** Writes a whole number as {@link Long#toString} does, eight digits at a time and without allocating. */
public final class Digits {
    /** The most bytes that {@link #writeBefore} may overwrite before {@code end}. */
    public static final int ROOM = 3 * Long.BYTES;

    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = 0x3030303030303030L;

    private Digits() {}

    /** Writes the number so that it ends at {@code end}, and returns the offset at which it starts. */
    public static int writeBefore(long number, byte[] into, int end) {
        int at = end;
        long digits;
        long rest = number;
        do {
            long above = rest / EIGHT_DIGITS;
            digits = spread(Math.abs(rest - above * EIGHT_DIGITS));
            at -= Long.BYTES;
            Words.put(into, at, digits | ZEROS);
            rest = above;
        } while (rest != 0);
        at += Math.min(Long.BYTES - 1, Long.numberOfTrailingZeros(digits) >>> 3);
        if (number < 0) {
            into[--at] = '-';
        }
        return at;
    }

    /**
     * Puts one digit in each byte, the first digit lowest: 12345678 is split into 1234 and 5678, then pairs, then
     * digits. In these ranges, 10486 / 2^20 acts as a hundredth and 103 / 2^10 as a tenth.
     */
    private static long spread(long eight) {
        long fours = eight / 10_000 | (eight % 10_000) << 32;
        long hundreds = ((fours * 10_486) >>> 20) & 0x7f_0000_007fL;
        long pairs = hundreds | (fours - 100 * hundreds) << 16;
        long tens = ((pairs * 103) >>> 10) & 0x000f_000f_000f_000fL;
        return tens | (pairs - 10 * tens) << 8;
    }

    /** Returns the number that up to 18 plain digits spell, or -1 for any other text. */
    public static long parse(byte[] array, int offset, int length) {
        if (length <= Long.BYTES) {
            return length > 0 ? parseEight(array, offset, length) : -1;
        }
        long above = parse(array, offset, length - Long.BYTES);
        long below = parseEight(array, offset + length - Long.BYTES, Long.BYTES);
        return (above | below) < 0 ? -1 : above * EIGHT_DIGITS + below;
    }

    /** Undoes {@link #spread}: digits are joined into pairs, then fours, then one number. */
    private static long parseEight(byte[] array, int offset, int length) {
        long digits = (KeyHash.word(array, offset, length) ^ ZEROS) << (Long.SIZE - Byte.SIZE * length);
        // Adding 118 sets the top bit of a byte above 9.
        if (((digits | (digits + 0x7676767676767676L)) & Words.TOP_BITS) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
    }
}
