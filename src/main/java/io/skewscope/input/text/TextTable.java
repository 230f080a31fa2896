package io.skewscope.input.text;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.io.Content;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import java.io.IOException;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** An input of text, read in chunks of whole records. */
public abstract class TextTable implements Table {
    private final Content content;
    private final Chunker chunker;
    private final long firstLine;

    public TextTable(Content content, Chunker chunker, long firstLine) {
        this.content = content;
        this.chunker = chunker;
        this.firstLine = firstLine;
    }

    /** Maps the chunk's records and returns how many lines they span. Several threads call this method at once. */
    protected abstract long parse(Chunk chunk, RowMapper mapper) throws IOException;

    @Override
    public final @Nullable Batch next(Chunk buffer) throws IOException {
        try {
            return chunker.next(buffer) ? mapper -> parse(buffer, mapper) : null;
        } catch (Chunker.TooLong e) {
            return mapper -> {
                mapper.sawOpenQuote = true;
                throw mapper.fatal(
                        0,
                        Message.of(
                                "this record is longer than the limit of 32 MiB. If it opens a quote that never"
                                        + " closes, correct that or pass %s none.",
                                Setting.QUOTE));
            };
        }
    }

    protected final String name() {
        return content.source().name();
    }

    @Override
    public LongFunction<String> places() {
        String name = name();
        long first = firstLine;
        return linesBefore -> name + ":" + (first + linesBefore);
    }

    @Override
    public final void close() throws IOException {
        content.close();
    }
}
