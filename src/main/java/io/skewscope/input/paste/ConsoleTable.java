package io.skewscope.input.paste;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.csv.DrawnRows;
import io.skewscope.input.csv.DrawnTable;
import io.skewscope.input.csv.TextRows;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.SelectedColumns;
import io.skewscope.input.row.Table;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table that a console drew. Its cells are trimmed, and {@code NULL} in one is a null. */
public final class ConsoleTable implements Table {
    /**
     * Spark's {@code show()} ends a truncated cell with three dots, and aligns all cells to the right when it
     * truncates.
     */
    private static final Pattern CUT_BY_SPARK = Pattern.compile("(?s).{2,}\\.\\.\\.");

    private static final Pattern RIGHT_ALIGNED = Pattern.compile("[^|]*(\\| *[^|]*[^| ])+\\|\\s*");
    private static final Pattern CUT_BY_DUCKDB = Pattern.compile("(?s).+…");

    private final Content content;
    private final DrawnRows rows;
    private final SelectedColumns selected;
    private final int[] fields;
    private final boolean emptyIsNull;
    private final Predicate<String> isCut;
    private List<List<String>> sample = List.of();
    private long lastLine;

    public ConsoleTable(Content content, DrawnTable box, InputRequest request) {
        this.content = content;
        rows = new DrawnRows(box, content);
        emptyIsNull = box.style() == DrawnTable.Style.RULED;
        String place = content.source().name() + ":" + (box.headerLine() + 1);
        selected = new SelectedColumns(
                place,
                content.source(),
                rows.names().stream()
                        .map(name -> asAsked(name, request.selection()))
                        .toList(),
                request);
        fields = selected.storedOfCell;
        isCut = RIGHT_ALIGNED.matcher(box.header()).matches()
                ? CUT_BY_SPARK.asMatchPredicate()
                : box.header().contains("│") ? CUT_BY_DUCKDB.asMatchPredicate() : key -> false;
    }

    /** Returns the name without the table's prefix that Beeline adds, if that is how it is selected. */
    private static String asAsked(String name, Selection selection) {
        String own = name.substring(name.indexOf('.') + 1);
        return new Columns(selection.columns()).hasName(own) ? own : name;
    }

    @Override
    public KeySchema schema() {
        return new KeySchema(selected.keys(), List.of(), List.of(), true);
    }

    @Override
    public @Nullable Batch next(Chunk buffer) throws IOException {
        List<TextRows.Line> lines = rows.next();
        if (lines.isEmpty()) {
            return null;
        }
        if (lastLine == 0) {
            sample = lines.stream().map(TextRows.Line::cells).toList();
        }
        lines.forEach(this::requireWholeKey);
        long first = lastLine + 1;
        lastLine = lines.get(lines.size() - 1).number();
        long taken = lastLine + 1 - first;
        return mapper -> {
            lines.forEach(line -> map(line.cells(), line.number() - first, mapper));
            return taken;
        };
    }

    /**
     * Fails on a truncated key. Such keys hash to other partitions, and different ones would merge into one hot key.
     */
    private void requireWholeKey(TextRows.Line line) {
        for (int cell = 0;
                cell < selected.keys().size()
                        && line.cells().size() == rows.names().size();
                cell++) {
            String key = fields[cell] < 0 ? "" : line.cells().get(fields[cell]);
            if (isCut.test(key)) {
                throw new UserException(
                        places().apply(line.number() - 1) + ": the console has cut the key " + Printable.quoted(key)
                                + ". Print it whole, with show(n, truncate=False) in Spark or .mode csv in DuckDB.");
            }
        }
    }

    @Override
    public Optional<SelectedColumns> selected() {
        return Optional.of(selected);
    }

    @Override
    public List<List<String>> sample() {
        return sample;
    }

    private void map(List<String> cells, long line, RowMapper mapper) {
        if (cells.size() != rows.names().size()) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row %s has %s, and the header %s",
                            Printable.quoted(String.join("|", cells)),
                            Figures.count(cells.size(), "cell"),
                            rows.names().size()));
            return;
        }
        for (int cell = 0; cell < fields.length; cell++) {
            String text = fields[cell] < 0 ? "NULL" : cells.get(fields[cell]);
            mapper.row.set(
                    cell,
                    text.equals("NULL") || text.equals("null") || (emptyIsNull && text.isEmpty())
                            ? null
                            : Key.of(text));
        }
        mapper.row.set(mapper.row.whole, Key.of(String.join(",", cells)));
        mapper.map(line);
    }

    @Override
    public LongFunction<String> places() {
        String name = content.source().name();
        return before -> name + ":" + (before + 1);
    }

    @Override
    public List<Warning> warnings() {
        return rows.cut().stream()
                .map(why -> Warning.of(
                                "%s is not the whole data: %s. Every share and load here is of the listed keys alone.",
                                content.source().name(), why)
                        .as(Warning.Code.PARTIAL_LISTING))
                .toList();
    }

    @Override
    public int titleRows() {
        return rows.otherLines();
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
