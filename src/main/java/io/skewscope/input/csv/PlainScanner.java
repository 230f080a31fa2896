package io.skewscope.input.csv;

import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.PlainRows;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Swar;

/**
 * The fastest path for delimited text, where one field is only counted. It takes records that have every field and nothing to remark on,
 * and finds each one's key and end in {@link Fields}, without a step for each other field.
 */
final class PlainScanner {
    private final DelimitedRows rows;
    private final RowMapper mapper;
    private final PlainRows plain;
    private final Chunk chunk;
    private final byte[] bytes;
    private final Marks marks;
    private final Fields fields = new Fields();

    /** That of the next record. */
    long line;

    /** Where the window lies in the chunk. The places below count from here. */
    private int first = -Fields.BYTES;

    private int limit;
    private int nextInnerLineEnd;

    PlainScanner(DelimitedRows rows, RowMapper mapper, PlainRows plain, Chunk chunk, Marks marks) {
        this.rows = rows;
        this.mapper = mapper;
        this.plain = plain;
        this.chunk = chunk;
        this.marks = marks;
        bytes = chunk.bytes;
        plain.startIn(bytes);
    }

    /** Maps the usual records from that one on, and returns where the first starts that it leaves. */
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
            int end = start;
            int passed = 0;
            long stops;
            for (; (stops = Fields.window(ends, end)) == 0; end += Long.SIZE) {
                passed += Long.bitCount(Fields.window(delimiters, end));
            }
            passed += Long.bitCount(Fields.window(delimiters, end) & (stops - 1) & ~stops);
            end += Long.numberOfTrailingZeros(stops);
            if (end >= limit || !rows.isUnremarkable(bytes, first + start, first + end, passed + 1)) {
                break;
            }
            takeRecord(start, end);
            start = Swar.afterLineEnd(bytes, first + end) - first;
        }
        return start;
    }

    private void takeRecord(int start, int end) {
        long recordLine = line++;
        if (end > nextInnerLineEnd) {
            passInnerLines(start, end, recordLine);
        }
        int from = keyStart(start);
        int length = (rows.lastField == rows.width - 1 ? end : Fields.next(fields.delimiters, from)) - from;
        if (bytes[first + from] == rows.dialect.quote()) {
            from++;
            length -= 2;
            if (Fields.next(fields.quotes, from) < from + length) {
                length = undouble(first + from, length);
            }
        }
        plain.add(first + from, length, end - start, recordLine);
    }

    private int keyStart(int start) {
        int before = rows.lastField;
        if (before == 0) {
            return start;
        }
        int at = start;
        long delimiters = Fields.window(fields.delimiters, at);
        while (Long.bitCount(delimiters) < before) {
            before -= Long.bitCount(delimiters);
            at += Long.SIZE;
            delimiters = Fields.window(fields.delimiters, at);
        }
        while (--before > 0) {
            delimiters &= delimiters - 1;
        }
        return at + Long.numberOfTrailingZeros(delimiters) + 1;
    }

    private void passInnerLines(int start, int end, long recordLine) {
        for (; nextInnerLineEnd < end; nextInnerLineEnd = Fields.next(fields.innerLineEnds, nextInnerLineEnd + 1)) {
            int at = first + nextInnerLineEnd;
            line += Swar.afterLineEnd(bytes, at) == at + 1 ? 1 : 0;
        }
        rows.checkSpan(bytes, first + start, first + end, (int) (line - recordLine), recordLine, mapper);
    }

    /** In place, since nothing reads the record's text after this. Returns the key's new length. */
    private int undouble(int from, int length) {
        int to = from;
        for (int at = from; at < from + length; at++) {
            bytes[to++] = bytes[at];
            at += bytes[at] == rows.dialect.quote() ? 1 : 0;
        }
        return to - from;
    }
}
