package io.skewscope.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks for bytes eight at a time. A mark is the top bit of a byte that matched. */
final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
    private static final long LINE_FEEDS = repeated('\n');
    private static final long RETURNS = repeated('\r');

    private Words() {}

    static long at(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    static long repeated(int letter) {
        return 0x0101010101010101L * (letter & 0xff);
    }

    static long marks(long word, long repeated) {
        long differences = word ^ repeated;
        return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
    }

    /** Marks line ends and one more byte. */
    static long stops(long word, long repeated) {
        return marks(word, repeated) | marks(word, LINE_FEEDS) | marks(word, RETURNS);
    }

    static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** The next line end or repeated byte. The caller has put a line feed after the data. */
    static int nextStop(byte[] bytes, int from, long repeated) {
        for (int at = from; ; at += Long.BYTES) {
            long stops = stops(at(bytes, at), repeated);
            if (stops != 0) {
                return at + firstMarked(stops);
            }
        }
    }

    static int nextLineEnd(byte[] bytes, int from) {
        return nextStop(bytes, from, LINE_FEEDS);
    }

    /** Where the next line starts, given where this one ends. */
    static int afterLineEnd(byte[] bytes, int lineEnd) {
        return lineEnd + (bytes[lineEnd] == '\r' && bytes[lineEnd + 1] == '\n' ? 2 : 1);
    }

    /** The last such byte before {@code end}, or -1. */
    static int last(byte[] bytes, int end, int letter) {
        long repeated = repeated(letter);
        int at = end;
        while (at >= Long.BYTES && marks(at(bytes, at - Long.BYTES), repeated) == 0) {
            at -= Long.BYTES;
        }
        do {
            at--;
        } while (at >= 0 && bytes[at] != letter);
        return at;
    }
}
