package io.skewscope.input.text;

import io.skewscope.input.row.Chunk;
import java.io.IOException;
import java.io.InputStream;

/**
 * Cuts a stream into chunks of whole records, which can then be parsed on any thread.
 *
 * <p>To find the last record's end, the chunker must know which line breaks are inside quotes, and counting quotes
 * would go wrong after a stray one. But an odd run of quotes that follows an ordinary byte, as in {@code pipe"}, either
 * closes a field or is stray; in both cases, what follows is outside quotes. So the chunker walks back to such a run
 * and reads forward from there.
 */
public final class Chunker {
    public static final int CHUNK_BYTES = 256 << 10;
    public static final int MAX_RECORD_BYTES = 32 << 20;

    /** The chunk's first record did not end within the limit. */
    static final class TooLong extends IOException {
        TooLong() {
            super("a record is longer than the limit of 32 MiB");
        }
    }

    private final InputStream in;
    private final Dialect dialect;
    private final int chunkBytes;
    private final int maxRecordBytes;
    private final Chunk tail = new Chunk();
    private boolean ended;

    public Chunker(InputStream in, Dialect dialect, int chunkBytes, int maxRecordBytes) {
        this.in = in;
        this.dialect = dialect;
        this.chunkBytes = chunkBytes;
        this.maxRecordBytes = maxRecordBytes;
    }

    /** Fills the chunk, and returns whether it holds anything. */
    public boolean next(Chunk chunk) throws IOException {
        int filled = tail.length;
        int most = maxRecordBytes + "\r\n".length();
        int wanted = Math.min(most, Math.max(chunkBytes, 2 * filled));
        chunk.reserve(wanted);
        System.arraycopy(tail.bytes, 0, chunk.bytes, 0, filled);
        int cut = 0;
        while (cut == 0 && !ended) {
            chunk.reserve(wanted);
            filled += in.readNBytes(chunk.bytes, filled, wanted - filled);
            ended = filled < wanted;
            // A CR at the very end may be half of a CRLF.
            cut = ended ? filled : lastRecordEnd(chunk.bytes, chunk.bytes[filled - 1] == '\r' ? filled - 1 : filled);
            if (cut == 0 && filled == most) {
                ended = true;
                throw new TooLong();
            }
            wanted = Math.min(most, 2 * wanted);
        }
        tail.length = filled - cut;
        tail.reserve(tail.length);
        System.arraycopy(chunk.bytes, cut, tail.bytes, 0, tail.length);
        chunk.length = cut;
        return cut > 0;
    }

    /**
     * Returns the offset after the last whole record before {@code end}, including its line end, or 0 if there is none.
     */
    private int lastRecordEnd(byte[] bytes, int end) {
        for (int limit = end; limit > 0; ) {
            int lastQuote = dialect.quote() == Dialect.NO_QUOTE ? -1 : Swar.last(bytes, limit, dialect.quote());
            int from = surelyOutside(bytes, lastQuote, end);
            int found = lastEndOutsideQuotes(bytes, from, lastQuote, limit);
            if (found > 0) {
                return found;
            }
            limit = from - 1;
            while (limit > 0 && bytes[limit - 1] == dialect.quote()) {
                limit--;
            }
        }
        return 0;
    }

    /** Returns the last offset, up to {@code lastQuote + 1}, that is outside quotes whatever precedes it. */
    private int surelyOutside(byte[] bytes, int lastQuote, int end) {
        for (int last = lastQuote; last >= 0; ) {
            int first = last;
            while (first > 0 && bytes[first - 1] == dialect.quote()) {
                first--;
            }
            if ((last - first) % 2 == 0 && last + 1 < end && !dialect.startsField(bytes, first)) {
                return last + 1;
            }
            last = Swar.last(bytes, first, dialect.quote());
        }
        return 0;
    }

    private int lastEndOutsideQuotes(byte[] bytes, int from, int lastQuote, int limit) {
        int found = 0;
        boolean inside = false;
        for (int at = lastQuote < 0 ? 0 : from; at <= lastQuote; at++) {
            if (bytes[at] != dialect.quote()) {
                found = !inside && isLineEnd(bytes[at]) ? at + 1 : found;
            } else if (!inside) {
                inside = dialect.startsField(bytes, at);
            } else if (at < lastQuote && bytes[at + 1] == dialect.quote()) {
                at++;
            } else {
                inside = false;
            }
        }
        for (int at = limit - 1; !inside && at > lastQuote; at--) {
            if (isLineEnd(bytes[at])) {
                return at + 1;
            }
        }
        return found;
    }

    private static boolean isLineEnd(byte letter) {
        return letter == '\n' || letter == '\r';
    }
}
