package io.skewscope.input.paste;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.csv.DrawnRows;
import io.skewscope.input.csv.DrawnTable;
import io.skewscope.input.csv.TextRows;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.InputWarning;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.io.IOException;
import java.util.Arrays;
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
    private final Selection selection;
    private final int[] fields;
    private final boolean emptyIsNull;
    private final Predicate<String> isCut;
    private Optional<CountColumn> countColumn;
    private long lastLine;

    public ConsoleTable(Content content, DrawnTable box, Selection selection) {
        this.content = content;
        this.selection = selection;
        rows = new DrawnRows(box, content);
        emptyIsNull = box.style() == DrawnTable.Style.RULED;
        String place = content.source().name() + ":" + (box.headerLine() + 1);
        if (selection.keys().isEmpty()) {
            throw NoKeyNamed.amongColumns(place, rows.names());
        }
        fields = selection.columns().stream()
                .mapToInt(column -> Columns.find(
                        rows.names().stream().map(name -> asAsked(name, column)).toList(), column, place))
                .toArray();
        countColumn = CountColumn.among(rows.names(), fields, List.of());
        isCut = RIGHT_ALIGNED.matcher(box.header()).matches()
                ? CUT_BY_SPARK.asMatchPredicate()
                : box.header().contains("│") ? CUT_BY_DUCKDB.asMatchPredicate() : key -> false;
    }

    /**
     * Returns {@code wanted} if the name matches it without the table prefix that Beeline adds, and otherwise the name.
     */
    private static String asAsked(String name, String wanted) {
        return Columns.isSameName(name.substring(name.indexOf('.') + 1), wanted) ? wanted : name;
    }

    @Override
    public KeySchema schema() {
        return new KeySchema(
                Arrays.stream(fields, 0, selection.keys().size())
                        .mapToObj(rows.names()::get)
                        .toList(),
                List.of(),
                List.of(),
                true);
    }

    @Override
    public @Nullable Batch next(Chunk buffer) throws IOException {
        List<TextRows.Line> lines = rows.next();
        if (lines.isEmpty()) {
            return null;
        }
        if (lastLine == 0) {
            countColumn = CountColumn.among(
                    rows.names(),
                    fields,
                    lines.stream().map(TextRows.Line::cells).toList());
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
                cell < selection.keys().size()
                        && line.cells().size() == rows.names().size();
                cell++) {
            String key = line.cells().get(fields[cell]);
            if (isCut.test(key)) {
                throw new UserException(
                        places().apply(line.number() - 1) + ": the console has cut the key " + Printable.quoted(key)
                                + ". Print it whole, with show(n, truncate=False) in Spark or .mode csv in DuckDB.");
            }
        }
    }

    @Override
    public Optional<CountColumn> countColumn() {
        return countColumn;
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
            String text = cells.get(fields[cell]);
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
    public List<InputWarning> warnings() {
        return rows.cut().stream()
                .<InputWarning>map(
                        why -> new InputWarning.PartialListing(content.source().name(), why))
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
