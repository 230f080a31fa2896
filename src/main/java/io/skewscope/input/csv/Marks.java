package io.skewscope.input.csv;

import io.skewscope.input.text.Dialect;
import io.skewscope.input.text.Swar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Two bitmaps with a bit for each byte of a chunk: one marks delimiters, and the other marks line ends, called stops. A
 * quote is marked in both. The bitmaps let a scanner skip a whole field or row in one step. They are computed a few
 * kilobytes at a time, in a loop simple enough to be compiled to vector instructions.
 */
final class Marks {
    /** The number of 64-byte blocks that are marked at a time. */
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

    /** Creates the marks for a chunk. The dialect's delimiter must be one ASCII character, or empty. */
    Marks(byte[] bytes, Dialect dialect) {
        chunk = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        this.dialect = dialect;
    }

    /**
     * Returns the stop bits for the 64 bytes at {@code from}, with the first byte in the lowest bit. The offset must
     * never decrease between calls.
     */
    long stops(int from) {
        if (from - first >= USABLE_BYTES) {
            moveTo(from);
        }
        return Fields.window(stopBits, from - first);
    }

    /**
     * Returns the delimiter bits for the 64 bytes at {@code from}, which must be the offset last passed to
     * {@link #stops}.
     */
    long delimiters(int from) {
        return Fields.window(delimiterBits, from - first);
    }

    /** Marks the bytes at {@code from} and after. Returns the start of the first block, up to seven bytes earlier. */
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

    /**
     * Replaces each word with its stop bits in the first byte and its delimiter bits in the fifth. In each sum below, a
     * byte's top bit is clear only if that byte matched.
     */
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

    /** Packs the top bits of eight bytes into one byte. */
    private static long gathered(long tops) {
        long bits = tops >>> 7;
        bits |= bits >>> 7;
        bits |= bits >>> 14;
        return (bits | (bits >>> 28)) & 0xff;
    }
}
