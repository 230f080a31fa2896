package io.skewscope.input.csv;

/**
 * Finds the ends of fields and records in a window of a few kilobytes, which are the {@link Marks} outside quotes. A
 * byte is inside quotes if an odd number of quotes precede it, so in {@code a,"b,c",d} only the first and last comma
 * remain. That rule holds up to the first irregular quote: one that neither opens a field, closes one nor doubles
 * another quote.
 *
 * <p>Offsets count from the window's first byte.
 */
final class Fields {
    static final int BYTES = Marks.BLOCKS * Long.SIZE;

    /** These arrays are twice the size needed, so that masking an index removes its bounds check. */
    final long[] recordEnds = new long[2 * Marks.BLOCKS];

    final long[] delimiters = new long[2 * Marks.BLOCKS];
    final long[] quotes = new long[2 * Marks.BLOCKS];
    final long[] innerLineEnds = new long[2 * Marks.BLOCKS];

    /** The offset at which the first irregular quote is detected, or {@link #BYTES} if there is none. */
    int regularBytes;

    Fields() {
        // These sentinels end every search.
        recordEnds[Marks.BLOCKS] = -1;
        innerLineEnds[Marks.BLOCKS] = -1;
    }

    /** Fills the bitmaps from the marks. A record must begin at {@code start}, which lies in the first block. */
    void find(Marks marks, int start) {
        long known = -1L << start;
        long afterMark = 1L << start;
        long afterClosing = 0;
        long inside = 0;
        regularBytes = BYTES;
        for (int block = 0; block < Marks.BLOCKS; block++) {
            long stops = marks.stopBits[block] & known;
            long parts = marks.delimiterBits[block] & known;
            long quote = stops & parts;
            inside = inside >> 63;
            if ((quote | afterClosing) != 0) {
                inside ^= oddSoFar(quote);
                long closing = quote & ~inside;
                long irregular = (quote & inside & ~((stops | parts) << 1 | afterMark))
                        | ((closing << 1 | afterClosing) & ~(stops | parts));
                if (irregular != 0) {
                    regularBytes = Math.min(regularBytes, block * Long.SIZE + Long.numberOfTrailingZeros(irregular));
                }
                afterClosing = closing >>> 63;
            }
            recordEnds[block] = stops & ~(quote | inside);
            delimiters[block] = parts & ~(quote | inside);
            quotes[block] = quote;
            innerLineEnds[block] = stops & ~quote & inside;
            afterMark = (stops | parts) >>> 63;
            known = -1;
        }
    }

    /** Sets each bit that has an odd number of set bits up to it: 010010 gives 001110. */
    private static long oddSoFar(long bits) {
        long odd = bits ^ (bits << 1);
        odd ^= odd << 2;
        odd ^= odd << 4;
        odd ^= odd << 8;
        odd ^= odd << 16;
        return odd ^ (odd << 32);
    }

    /** Returns the bits for the 64 bytes that start at {@code from}, with the first byte in the lowest bit. */
    static long window(long[] bits, int from) {
        return (bits[(from >>> 6) & (bits.length - 1)] >>> from)
                | (bits[((from >>> 6) + 1) & (bits.length - 1)] << 1 << ~from);
    }

    /** Returns the offset of the first set bit at or after {@code from}. Such a bit must exist. */
    static int next(long[] bits, int from) {
        int at = from;
        while (window(bits, at) == 0) {
            at += Long.SIZE;
        }
        return at + Long.numberOfTrailingZeros(window(bits, at));
    }
}
