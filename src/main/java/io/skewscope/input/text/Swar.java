package io.skewscope.input.text;

import io.skewscope.key.bytes.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Searches for ASCII bytes eight at a time (SIMD within a register). A mark is the top bit of a byte that matched. */
public final class Swar {
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
    private static final long ONES = 0x0101010101010101L;
    private static final int NEAR_BYTES = 256;
    private static final int PIECE_WORDS = 256;
    private static final long LINE_FEEDS = repeated('\n');
    private static final long RETURNS = repeated('\r');

    private Swar() {}

    public static long repeated(int letter) {
        return ONES * (letter & 0xff);
    }

    /**
     * Marks the word's first byte that is a line end or the byte in {@code repeated}. A borrow may mark later bytes
     * too; allowing that saves half the work.
     */
    public static long stops(long word, long repeated) {
        return (((word ^ repeated) - ONES) | ((word ^ LINE_FEEDS) - ONES) | ((word ^ RETURNS) - ONES))
                & ~(word | LOW_BITS);
    }

    public static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** Finds the next line end or the next byte like those in {@code repeated}. A line feed must follow the data. */
    public static int nextStop(byte[] bytes, int from, long repeated) {
        for (int at = from; ; at += Long.BYTES) {
            long stops = stops(Words.at(bytes, at), repeated);
            if (stops != 0) {
                return at + firstMarked(stops);
            }
        }
    }

    static int nextLineEnd(byte[] bytes, int from) {
        return nextStop(bytes, from, LINE_FEEDS);
    }

    /** Returns the start of the next line, given the offset of this line's end. */
    public static int afterLineEnd(byte[] bytes, int lineEnd) {
        return lineEnd + (bytes[lineEnd] == '\r' && bytes[lineEnd + 1] == '\n' ? 2 : 1);
    }

    /** Returns the last offset of {@code letter} before {@code end}, or -1. */
    static int last(byte[] bytes, int end, int letter) {
        int near = Math.max(0, end - NEAR_BYTES) & -Long.BYTES;
        int found = last(bytes, near, end, letter);
        if (found >= 0 || near == 0) {
            return found;
        }
        LongBuffer all = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
        long[] words = new long[PIECE_WORDS];
        int word = near / Long.BYTES;
        for (; word >= PIECE_WORDS; word -= PIECE_WORDS) {
            all.get(word - PIECE_WORDS, words);
            if (holds(words, repeated(letter))) {
                break;
            }
        }
        return last(bytes, 0, word * Long.BYTES, letter);
    }

    private static int last(byte[] bytes, int from, int end, int letter) {
        int at = end - 1;
        while (at >= from && bytes[at] != letter) {
            at--;
        }
        return at < from ? -1 : at;
    }

    /** Returns whether any word contains the byte. The loop is simple enough to be compiled to vector instructions. */
    private static boolean holds(long[] words, long repeated) {
        long found = 0;
        for (int at = 0; at < PIECE_WORDS; at++) {
            long differences = words[at] ^ repeated;
            found |= (differences - ONES) & ~differences;
        }
        return (found & ~LOW_BITS) != 0;
    }

    /** Finds the next quote, backslash, control character or non-ASCII byte. A line feed must follow the data. */
    public static int nextInJsonString(byte[] bytes, int from) {
        for (int at = from; ; at += 2 * Long.BYTES) {
            // This tests two words at once, since a branch on which one ends a short string is often mispredicted.
            int early = Long.numberOfTrailingZeros(jsonStops(Words.at(bytes, at)));
            int late = Long.numberOfTrailingZeros(jsonStops(Words.at(bytes, at + Long.BYTES)));
            int bits = early + (late & -(early >>> 6));
            if (bits < 2 * Long.SIZE) {
                return at + (bits >>> 3);
            }
        }
    }

    /**
     * Marks the bytes that {@link #nextInJsonString} stops at. Flipping one bit swaps the quote with the space, so one
     * subtraction finds both the quote and the control characters.
     */
    private static long jsonStops(long word) {
        return (((word ^ (0x02 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & ~LOW_BITS;
    }

    /** Finds the next byte that is not a digit. A line feed must follow the data. */
    public static int afterDigits(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long digits = Words.at(bytes, at) ^ ('0' * ONES);
            long stops = ((digits + (0x80 - 10) * ONES) | digits) & ~LOW_BITS;
            if (stops != 0) {
                return at + firstMarked(stops);
            }
        }
    }
}
