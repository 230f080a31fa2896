package io.skewscope.key;

import java.nio.ByteBuffer;

/** Encodes a number as a key of eight bytes that sort in numeric order. */
public final class Numbers {
    /** Any number with this many digits fits an int. */
    public static final int SAFE_INT_DIGITS = 9;

    public static final int SAFE_LONG_DIGITS = 18;

    private Numbers() {}

    public static Key whole(long number) {
        byte[] bytes = new byte[Long.BYTES];
        ByteBuffer.wrap(bytes).putLong(number ^ Long.MIN_VALUE);
        return Key.of(bytes);
    }

    public static Key fractional(double number) {
        return whole(flipNegative(Double.doubleToLongBits(number)));
    }

    public static long asLong(Key value) {
        return ByteBuffer.wrap(value.array()).getLong(value.offset()) ^ Long.MIN_VALUE;
    }

    public static double asDouble(Key value) {
        return Double.longBitsToDouble(flipNegative(asLong(value)));
    }

    /**
     * Reverses the order of negative doubles, whose magnitude grows with their bits. The function is its own inverse.
     */
    private static long flipNegative(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    /** The size of Hadoop's variable-length integer: 1 byte from -112 to 127, 2 up to 255, 3 up to 65,535. */
    public static int vintSize(long number) {
        if (number >= -112 && number <= 127) {
            return 1;
        }
        return 1 + (Long.SIZE - Long.numberOfLeadingZeros(number < 0 ? ~number : number) + 7) / 8;
    }
}
