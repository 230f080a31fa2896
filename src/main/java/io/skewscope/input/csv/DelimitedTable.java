package io.skewscope.input.csv;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Spelling;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Guess;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.SelectedColumns;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.TextTable;
import io.skewscope.key.KeySchema;
import java.util.List;
import java.util.Optional;

/** CSV and its relatives. */
public final class DelimitedTable extends TextTable {
    private final Layout layout;
    private final SelectedColumns selected;
    private final DelimitedRows rows;

    /** Creates the table. The content must be positioned at the start of a record, which is taken for the body's first. */
    public DelimitedTable(Content content, Layout layout, InputRequest request) {
        super(
                content,
                new Chunker(content.stream(), layout.dialect(), Chunker.CHUNK_BYTES, Chunker.MAX_RECORD_BYTES),
                layout.body().line());
        this.layout = layout;
        String place = layout.header().isEmpty()
                ? name()
                : name() + ":" + layout.body().headerLine();
        try {
            selected = new SelectedColumns(place, content.source(), layout.names(), request);
        } catch (UserException e) {
            boolean mayBeFurtherDown =
                    layout.body().titleRows() + layout.sample().size() + 1 >= Reading.ROWS_SAMPLED
                            && request.selection().columns().stream()
                                    .anyMatch(column -> !Columns.isPosition(column)
                                            && Spelling.nearest(column, layout.names())
                                                    .isEmpty()
                                            && !new Columns(layout.names()).hasName(column));
            throw mayBeFurtherDown
                    ? new UserException(
                            "%s A header is looked for only in the first %s rows.", e.message(), Reading.ROWS_SAMPLED)
                    : e;
        }
        rows = new DelimitedRows(layout, selected.storedOfCell, request);
    }

    @Override
    public KeySchema schema() {
        return KeySchema.ofText(selected.keys());
    }

    @Override
    public Optional<SelectedColumns> selected() {
        return Optional.of(selected);
    }

    @Override
    public List<List<String>> sample() {
        return layout.sample();
    }

    @Override
    public List<Guess> guesses() {
        return layout.guesses();
    }

    @Override
    protected long parse(Chunk chunk, RowMapper mapper) {
        return Scanner.reads(rows.dialect)
                ? new Scanner(rows, mapper, chunk).scan()
                : new ReferenceParser(rows, mapper).parse(chunk, 0, 0);
    }

    @Override
    public boolean mayGroupDigitsWithDots() {
        return !layout.dialect().delimiter().startsWith(",");
    }

    @Override
    public int titleRows() {
        return layout.body().titleRows();
    }

    /** Returns whether the rows are lists of any length, and no table. */
    public boolean isFreeForm() {
        return layout.isFreeForm();
    }
}
