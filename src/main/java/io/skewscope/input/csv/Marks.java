package io.skewscope.input.csv;

import io.skewscope.input.text.Dialect;
import io.skewscope.input.text.Swar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * A bit for each byte of a chunk that is a delimiter, and another for each that is a line end: a stop. A quote has both. With them a whole field
 * or row is passed in one step. They are worked out a few kilobytes at a time, in a loop simple enough to be compiled to vector instructions.
 */
final class Marks {
    /** Of 64 bytes each. */
    static final int BLOCKS = 64;

    private static final int WORDS = BLOCKS * Long.BYTES;
    private static final int USABLE_BYTES = WORDS * Long.BYTES - Long.SIZE;
    private static final int ABSENT = Dialect.NO_QUOTE;
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
    private static final long LINE_FEEDS = Swar.repeated('\n');
    private static final long RETURNS = Swar.repeated('\r');

    final long[] stopBits = new long[BLOCKS];
    final long[] delimiterBits = new long[BLOCKS];

    private final LongBuffer chunk;
    private final Dialect dialect;
    private final long[] words = new long[WORDS];
    private int first = -USABLE_BYTES;

    /** The dialect's delimiter is one ASCII character, or none. */
    Marks(byte[] bytes, Dialect dialect) {
        chunk = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        this.dialect = dialect;
    }

    /** Those of the 64 bytes from there, the first lowest. The places that it is asked for never go back. */
    long stops(int from) {
        if (from - first >= USABLE_BYTES) {
            moveTo(from);
        }
        return Fields.window(stopBits, from - first);
    }

    /** At the place whose stops were last asked for. */
    long delimiters(int from) {
        return Fields.window(delimiterBits, from - first);
    }

    /** Returns where the first block starts, which is up to seven bytes before. */
    int moveTo(int from) {
        first = from & -Long.BYTES;
        chunk.get(first / Long.BYTES, words, 0, Math.min(WORDS, chunk.limit() - first / Long.BYTES));
        mark(words, dialect.delimiter().isEmpty() ? ABSENT : dialect.delimiter().charAt(0), dialect.quote());
        gather();
        return first;
    }

    private void gather() {
        for (int block = 0; block < stopBits.length; block++) {
            long early = four(Long.BYTES * block);
            long late = four(Long.BYTES * block + 4);
            stopBits[block] = (early & 0xffff_ffffL) | (late << Integer.SIZE);
            delimiterBits[block] = (early >>> Integer.SIZE) | (late & (-1L << Integer.SIZE));
        }
    }

    private long four(int word) {
        return words[word] | (words[word + 1] << 8) | (words[word + 2] << 16) | (words[word + 3] << 24);
    }

    /** Leaves each word's stops in its first byte, and its delimiters in its fifth. A sum's top bit is clear only where the byte matched. */
    private static void mark(long[] words, int delimiter, int quote) {
        long delimiters = Swar.repeated(delimiter);
        long quotes = Swar.repeated(quote);
        long lacksDelimiter = delimiter == ABSENT ? -1 : 0;
        long lacksQuote = quote == ABSENT ? -1 : 0;
        for (int at = 0; at < WORDS; at++) {
            long word = words[at];
            long low = word & LOW_BITS;
            long noQuote = ((low ^ quotes) + LOW_BITS) | lacksQuote;
            long noStop = noQuote & ((low ^ LINE_FEEDS) + LOW_BITS) & ((low ^ RETURNS) + LOW_BITS);
            long noDelimiter = noQuote & (((low ^ delimiters) + LOW_BITS) | lacksDelimiter);
            words[at] = gathered(~(noStop | word | LOW_BITS))
                    | (gathered(~(noDelimiter | word | LOW_BITS)) << Integer.SIZE);
        }
    }

    /** The top bits of eight bytes, as one. */
    private static long gathered(long tops) {
        long bits = tops >>> 7;
        bits |= bits >>> 7;
        bits |= bits >>> 14;
        return (bits | (bits >>> 28)) & 0xff;
    }
}
