package io.skewscope.input.csv;

import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.PlainRows;
import io.skewscope.input.text.Swar;

/**
 * The fastest path for delimited text, used when only one field is counted. It handles records that have every field
 * and cause no warning, and finds each one's key and end in {@link Fields} without stepping through the other fields.
 */
final class PlainScanner {
    private final DelimitedRows rows;

    private final PlainRows plain;
    private final Chunk chunk;
    private final byte[] bytes;
    private final Marks marks;
    private final Fields fields = new Fields();

    /** The line number of the next record. */
    long line;

    /** The window's offset in the chunk. The offsets in the fields below are relative to it. */
    private int first = -Fields.BYTES;

    private int limit;
    private int nextInnerLineEnd;

    PlainScanner(DelimitedRows rows, PlainRows plain, Chunk chunk, Marks marks) {
        this.rows = rows;

        this.plain = plain;
        this.chunk = chunk;
        this.marks = marks;
        bytes = chunk.bytes;
        plain.startIn(bytes);
    }

    /**
     * Maps ordinary records starting at {@code from}, and returns the start of the first record that it does not map.
     */
    int take(int from) {
        int start = from;
        while (start < chunk.length) {
            if (start - first >= Fields.BYTES) {
                moveTo(start);
            }
            int next = first + takeInWindow(start - first);
            if (plain.room() == 0) {
                plain.flush();
            } else if (next - first >= Long.BYTES && crossesWindow(next - first)) {
                moveTo(next);
            } else {
                plain.flush();
                return next;
            }
            start = next;
        }
        plain.flush();
        return start;
    }

    private boolean crossesWindow(int start) {
        return limit == Fields.BYTES && Fields.next(fields.recordEnds, start) >= limit;
    }

    private void moveTo(int start) {
        first = marks.moveTo(start);
        fields.find(marks, start - first);
        limit = Math.min(fields.regularBytes, chunk.length - first);
    }

    private int takeInWindow(int from) {
        long[] ends = fields.recordEnds;
        long[] delimiters = fields.delimiters;
        nextInnerLineEnd = Fields.next(fields.innerLineEnds, from);
        int start = from;
        for (int room = plain.room(); room > 0; room--) {
            long early = Fields.window(delimiters, start);
            long late = early;
            int end = start;
            int passed = 0;
            long stops;
            while ((stops = Fields.window(ends, end)) == 0) {
                passed += Long.bitCount(late);
                end += Long.SIZE;
                late = Fields.window(delimiters, end);
            }
            passed += Long.bitCount(late & (stops - 1) & ~stops);
            end += Long.numberOfTrailingZeros(stops);
            if (end >= limit
                    || !rows.isClean(bytes, first + start, first + end, passed + 1)
                    || (end > nextInnerLineEnd && swallowsRows(start, end))) {
                break;
            }
            takeRecord(start, end, early);
            start = Swar.afterLineEnd(bytes, first + end) - first;
        }
        return start;
    }

    /** Finds and adds the record's key. The {@code delimiters} are the bits for the record's first 64 bytes. */
    private void takeRecord(int start, int end, long delimiters) {
        long recordLine = line++;
        if (end > nextInnerLineEnd) {
            passInnerLines(end);
        }
        int before = rows.lastField;
        int at = start;
        long ahead = delimiters;
        while (Long.bitCount(ahead) < before) {
            before -= Long.bitCount(ahead);
            at += Long.SIZE;
            ahead = Fields.window(fields.delimiters, at);
        }
        int from = start;
        // A counted loop would be unrolled, which costs more than these few iterations do.
        for (int left = Long.bitCount(ahead) - before; Long.bitCount(ahead) > left; ) {
            from = at + Long.numberOfTrailingZeros(ahead) + 1;
            ahead &= ahead - 1;
        }
        int to = rows.lastField == rows.width - 1
                ? end
                : ahead != 0 ? at + Long.numberOfTrailingZeros(ahead) : Fields.next(fields.delimiters, from);
        takeKey(first + from, to - from, end - start, recordLine);
    }

    private void takeKey(int from, int length, int rowLength, long recordLine) {
        if (bytes[from] != rows.dialect.quote()) {
            plain.add(from, length, rowLength, recordLine);
        } else {
            boolean isDoubled = Fields.next(fields.quotes, from - first + 1) < from - first + length - 1;
            plain.add(from + 1, isDoubled ? undouble(from + 1, length - 2) : length - 2, rowLength, recordLine);
        }
    }

    private boolean swallowsRows(int start, int end) {
        return Fields.next(fields.innerLineEnds, nextInnerLineEnd + 1) < end
                && rows.swallowsRows(bytes, first + start, first + end);
    }

    private void passInnerLines(int end) {
        for (; nextInnerLineEnd < end; nextInnerLineEnd = Fields.next(fields.innerLineEnds, nextInnerLineEnd + 1)) {
            int at = first + nextInnerLineEnd;
            line += Swar.afterLineEnd(bytes, at) == at + 1 ? 1 : 0;
        }
    }

    /**
     * Collapses doubled quotes and returns the key's new length. It works in place, since nothing reads the record's
     * text afterwards.
     */
    private int undouble(int from, int length) {
        int to = from;
        for (int at = from; at < from + length; at++) {
            bytes[to++] = bytes[at];
            at += bytes[at] == rows.dialect.quote() ? 1 : 0;
        }
        return to - from;
    }
}
