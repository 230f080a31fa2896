package io.skewscope.input.text;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.util.List;

/** Lines without columns, such as a log's, from which a pattern takes the key. */
public final class RawLinesTable extends LineTable {
    public RawLinesTable(Content content, Selection selection) {
        super(content, Chunker.MAX_RECORD_BYTES, 1);
        if (!selection.columns().isEmpty()) {
            throw new UserException(
                    "%s: without %s, lines have no columns for %s, %s or %s. Name the column that %s applies to"
                            + " with %s.",
                    name(), Setting.KEY, Setting.VALUE, Setting.COUNT, Setting.BYTES, Setting.KEY_PATTERN, Setting.KEY);
        }
    }

    @Override
    public KeySchema schema() {
        return KeySchema.ofText(List.of("line"));
    }

    @Override
    protected void parseLine(Key text, long line, RowMapper mapper) {
        mapper.row.set(0, text);
        mapper.row.set(mapper.row.whole, text);
        mapper.map(line);
    }
}
