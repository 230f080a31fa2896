package io.skewscope.input;

import io.skewscope.error.UserException;
import io.skewscope.keys.Key;
import io.skewscope.keys.KeySchema;
import io.skewscope.source.Content;
import java.util.List;

/** Lines without columns, such as a log's, from which {@code --key-pattern} takes the key. */
final class RawLinesTable extends LineTable {
    RawLinesTable(Content content, Selection selection) {
        super(content, Chunker.MAX_RECORD_BYTES, 1);
        if (!selection.columns().isEmpty()) {
            throw new UserException(name() + ": without --key, lines have no columns for --value, --count or --bytes."
                    + " Name the column that --key-pattern applies to with --key.");
        }
    }

    @Override
    public KeySchema schema() {
        return KeySchema.ofText(List.of("line"));
    }

    @Override
    void parseLine(Key text, long line, RowMapper mapper) {
        mapper.row.set(0, text);
        mapper.row.set(mapper.row.whole, text);
        mapper.map(line);
    }
}
