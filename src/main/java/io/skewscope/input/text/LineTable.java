package io.skewscope.input.text;

import io.skewscope.base.io.Content;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import java.io.IOException;

/**
 * Text with one record on each line. Lines end as they do for Hadoop: with LF, CR or both. Blank lines are empty rows.
 */
public abstract class LineTable extends TextTable {
    public LineTable(Content content, int maxLineBytes, long firstLine) {
        super(content, new Chunker(content.stream(), Dialect.LINES, Chunker.CHUNK_BYTES, maxLineBytes), firstLine);
    }

    protected abstract void parseLine(Key text, long line, RowMapper mapper) throws IOException;

    protected void blankLine(RowMapper mapper) {
        mapper.empty();
    }

    /** A format's fast path, for one chunk. */
    public interface Shortcut {
        /** Maps the line at {@code start} and returns the offset of its line end, or maps nothing and returns -1. */
        int take(int start, long line);

        /** Finishes mapping the lines that {@link #take} accepted. */
        default void flush() {}
    }

    /** Returns the fast path for a chunk. A line feed follows the chunk's data in {@code bytes}. */
    protected Shortcut shortcut(byte[] bytes, RowMapper mapper) {
        return (start, line) -> -1;
    }

    @Override
    protected final long parse(Chunk chunk, RowMapper mapper) throws IOException {
        byte[] bytes = chunk.bytes;
        bytes[chunk.length] = '\n';
        Shortcut shortcut = shortcut(bytes, mapper);
        long line = 0;
        for (int start = 0; start < chunk.length; line++) {
            int end = shortcut.take(start, line);
            if (end < 0) {
                shortcut.flush();
                end = take(bytes, start, line, mapper);
            }
            start = Swar.afterLineEnd(bytes, end);
        }
        shortcut.flush();
        return line;
    }

    private int take(byte[] bytes, int start, long line, RowMapper mapper) throws IOException {
        int end = Swar.nextLineEnd(bytes, start);
        int ink = start;
        while (bytes[ink] == ' ' || bytes[ink] == '\t') {
            ink++;
        }
        if (ink == end) {
            blankLine(mapper);
        } else {
            parseLine(new Key(bytes, start, end - start), line, mapper);
        }
        return end;
    }
}
