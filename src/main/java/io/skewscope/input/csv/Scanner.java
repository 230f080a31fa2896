package io.skewscope.input.csv;

import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.Dialect;
import io.skewscope.input.text.Swar;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk of delimited text. The {@link BatchScanner} takes the usual records, and this class steps through each
 * other one by its {@link Marks}: a ragged one, one with a stray quote, or one of several kilobytes. At a quote that is
 * unclosed or followed by more text, it leaves the rest of the chunk to the {@link ReferenceParser}. Property tests
 * check that all give the same results, errors and line numbers.
 */
final class Scanner {
    private static final int IRREGULAR = -1;

    private final DelimitedRows rows;
    private final RowMapper mapper;
    private final Chunk chunk;
    private final byte[] bytes;
    private final int quote;
    private final byte delimiter;
    private final Marks marks;

    private final @Nullable BatchScanner usual;

    // These fields describe the current record.
    private long line;
    private int field;
    private int innerLineEnds;
    private boolean doubledQuotes;

    Scanner(DelimitedRows rows, RowMapper mapper, Chunk chunk) {
        this.rows = rows;
        this.mapper = mapper;
        this.chunk = chunk;
        chunk.reserve(Math.max(chunk.length, Chunker.CHUNK_BYTES) + Chunk.PADDING + BatchScanner.SPARE_BYTES);
        bytes = chunk.bytes;
        quote = rows.dialect.quote();
        // A line feed stands in for an absent delimiter, since the scanner searches for line feeds anyway.
        delimiter = (byte)
                (rows.dialect.delimiter().isEmpty()
                        ? '\n'
                        : rows.dialect.delimiter().charAt(0));
        marks = new Marks(bytes, rows.dialect);
        usual = rows.lastField >= rows.width ? null : new BatchScanner(rows, mapper.batch, chunk, marks);
    }

    static boolean reads(Dialect dialect) {
        return dialect.delimiter().length() <= 1 && dialect.delimiter().chars().allMatch(letter -> letter < 0x80);
    }

    /** Maps the chunk's records, and returns how many lines they span. */
    long scan() {
        int end = chunk.length;
        bytes[end] = '\n';
        for (int start = afterUsual(0); start < end; ) {
            int next = take(start);
            if (next == IRREGULAR) {
                return new ReferenceParser(rows, mapper).parse(chunk, start, line);
            }
            start = afterUsual(next);
        }
        return line;
    }

    private int afterUsual(int start) {
        if (usual == null) {
            return start;
        }
        usual.line = line;
        int next = usual.take(start);
        line = usual.line;
        return next;
    }

    /**
     * Maps one record, and returns the start of the next. If this code were in the loop of {@link #scan}, the JIT would
     * compile it late, and twice: for the running loop and for the next call.
     */
    private int take(int start) {
        int lineEnd = record(start);
        if (lineEnd == IRREGULAR) {
            return IRREGULAR;
        }
        if (innerLineEnds > 1 && rows.swallowsRows(bytes, start, lineEnd)) {
            rows.acceptEachLine(bytes, start, lineEnd, line, mapper);
        } else {
            rows.accept(bytes, start, lineEnd, field + 1, line, mapper);
        }
        line += 1 + innerLineEnds;
        return Swar.afterLineEnd(bytes, lineEnd);
    }

    /** Selects the record's cells, and returns where its line end is. */
    private int record(int start) {
        field = 0;
        innerLineEnds = 0;
        for (int at = start; ; at++, field++) {
            int from = at;
            if (bytes[at] == quote) {
                at = afterClosingQuote(at + 1);
                if (at == IRREGULAR) {
                    return IRREGULAR;
                }
                selectQuoted(from + 1, at - 1);
            } else if (field <= rows.lastField) {
                at = afterUnquoted(at);
                select(bytes, from, at);
            } else {
                at = skipUnquotedFields(at);
            }
            byte stop = bytes[at];
            if (stop == '\n' || stop == '\r') {
                return at;
            }
            if (stop != delimiter) {
                return IRREGULAR;
            }
        }
    }

    /** Returns the end of an unquoted field. A quote within the field is plain text. */
    private int afterUnquoted(int from) {
        for (int at = from; ; ) {
            long ends = marks.stops(at) | marks.delimiters(at);
            at += Long.numberOfTrailingZeros(ends);
            if (ends != 0) {
                if (bytes[at] != quote) {
                    return at;
                }
                at++;
            }
        }
    }

    private int nextStop(int from) {
        for (int at = from; ; at += Long.SIZE) {
            long stops = marks.stops(at);
            if (stops != 0) {
                return at + Long.numberOfTrailingZeros(stops);
            }
        }
    }

    /** Counts fields up to the line end, or up to the delimiter before a quoted field, and returns that offset. */
    private int skipUnquotedFields(int from) {
        int passed = 0;
        for (int at = from; ; ) {
            long stops = marks.stops(at);
            long fields = marks.delimiters(at);
            if (stops == 0) {
                passed += Long.bitCount(fields);
                at += Long.SIZE;
                continue;
            }
            passed += Long.bitCount(fields & (stops - 1) & ~stops);
            at += Long.numberOfTrailingZeros(stops);
            if (bytes[at] != quote) {
                field += passed;
                return at;
            }
            if (bytes[at - 1] == delimiter) {
                field += passed - 1;
                return at - 1;
            }
            at++;
        }
    }

    private int afterClosingQuote(int from) {
        doubledQuotes = false;
        for (int at = from; ; at++) {
            at = nextStop(at);
            if (at >= chunk.length) {
                return IRREGULAR;
            }
            if (bytes[at] != quote) {
                innerLineEnds += bytes[at] == '\n' || bytes[at + 1] != '\n' ? 1 : 0;
            } else if (bytes[at + 1] == quote) {
                doubledQuotes = true;
                at++;
            } else {
                return at + 1;
            }
        }
    }

    private void select(byte[] array, int from, int to) {
        for (int cell : rows.cellsOfField[field]) {
            mapper.row.set(cell, array, from, to - from);
        }
    }

    private void selectQuoted(int from, int to) {
        if (field > rows.lastField || rows.cellsOfField[field].length == 0) {
            return;
        }
        byte[] text = doubledQuotes ? new byte[to - from + Chunk.PADDING] : bytes;
        select(text, doubledQuotes ? 0 : from, doubledQuotes ? rows.undouble(bytes, from, to, text, 0) : to);
    }
}
