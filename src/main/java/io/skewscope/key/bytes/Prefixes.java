package io.skewscope.key.bytes;

/** A key's first eight bytes as a number that sorts as they do, so that most comparisons need not look at the key. */
public final class Prefixes {
    private Prefixes() {}

    /** Returns the key's prefix, padding a shorter key with zeros. */
    public static long of(byte[] array, int offset, int length) {
        return (length <= 0 ? 0 : Long.reverseBytes(KeyHash.word(array, offset, Math.min(length, Long.BYTES))))
                ^ Long.MIN_VALUE;
    }
}
