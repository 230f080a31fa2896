package io.skewscope.input.csv;

import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.text.Swar;

/**
 * Fills a batch with the delimited records that have every field and cause no warning, which are nearly all. It finds
 * their ends and their selected fields in {@link Fields}, without looking at the bytes between.
 * In the benchmark, counting with it is 5 times as fast as only reading with commons-csv.
 */
final class BatchScanner {
    /** The room after a chunk's data for fields whose doubled quotes are collapsed. */
    static final int SPARE_BYTES = 4 * Fields.BYTES;

    private final DelimitedRows rows;
    private final RowBatch batch;
    private final Column[] columns;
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
    private int spareUsed;

    BatchScanner(DelimitedRows rows, RowBatch batch, Chunk chunk, Marks marks) {
        this.rows = rows;
        this.batch = batch;
        this.chunk = chunk;
        this.marks = marks;
        bytes = chunk.bytes;
        columns = batch.columnsIn(bytes, rows.columnOfCell);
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
            if (batch.size == RowBatch.CAPACITY || spareUsed > SPARE_BYTES - Fields.BYTES) {
                flush();
            } else if (next - first >= Long.BYTES && crossesWindow(next - first)) {
                moveTo(next);
            } else {
                flush();
                return next;
            }
            start = next;
        }
        flush();
        return start;
    }

    private void flush() {
        batch.flush();
        spareUsed = 0;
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
        for (int room = RowBatch.CAPACITY - batch.size; room > 0; room--) {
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

    /** Adds the record with its selected fields. The {@code delimiters} are the bits for its first 64 bytes. */
    private void takeRecord(int start, int end, long delimiters) {
        int row = batch.addText(first + start, end - start, line++);
        if (end > nextInnerLineEnd) {
            passInnerLines(end);
        }
        int[] wanted = rows.selectedFields;
        int at = start;
        long ahead = delimiters;
        int from = start;
        int field = 0;
        // Counted loops would be unrolled, which costs more than these few iterations do.
        for (int column = 0; column < wanted.length; field++) {
            int to = end;
            if (field < rows.width - 1) {
                while (ahead == 0) {
                    at += Long.SIZE;
                    ahead = Fields.window(fields.delimiters, at);
                }
                to = at + Long.numberOfTrailingZeros(ahead);
                ahead &= ahead - 1;
            }
            if (field == wanted[column]) {
                takeField(columns[column++], row, first + from, to - from);
            }
            from = to + 1;
        }
    }

    private void takeField(Column column, int row, int from, int length) {
        column.offsets[row] = from;
        column.lengths[row] = length;
        if (bytes[from] == rows.dialect.quote()) {
            boolean isDoubled = Fields.next(fields.quotes, from - first + 1) < from - first + length - 1;
            column.offsets[row] = isDoubled ? chunk.length + Chunk.PADDING + spareUsed : from + 1;
            column.lengths[row] = isDoubled
                    ? rows.undouble(bytes, from + 1, from + length - 1, bytes, column.offsets[row])
                    : length - 2;
            spareUsed += isDoubled ? length : 0;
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
}
