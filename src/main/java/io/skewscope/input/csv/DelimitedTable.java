package io.skewscope.input.csv;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Source;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.base.text.Spelling;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.Chunk;
import io.skewscope.input.row.FolderColumns;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.TextTable;
import io.skewscope.key.KeySchema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** CSV and its relatives. */
public final class DelimitedTable extends TextTable {
    private final Layout layout;
    private final DelimitedRows rows;
    private final KeySchema schema;
    private final List<String> names;
    private final List<Constant> constants;
    private final Optional<CountColumn> countColumn;

    /**
     * Creates the table. The content must be positioned at the start of a record, whose line number is taken to be the
     * layout's {@code bodyLine}.
     */
    public DelimitedTable(Content content, Layout layout, InputRequest request) {
        super(
                content,
                new Chunker(content.stream(), layout.dialect(), Chunker.CHUNK_BYTES, Chunker.MAX_RECORD_BYTES),
                layout.bodyLine());
        this.layout = layout;
        Selection selection = request.selection();
        String place = layout.header().isEmpty() ? name() : place(-1);
        FolderColumns folders = new FolderColumns(content.source().location());
        names = folders.after(layout.names());
        if (selection.keys().isEmpty()) {
            throw NoKeyNamed.amongColumns(place, names);
        }
        int[] found = selection.columns().stream()
                .mapToInt(column -> find(column, place))
                .toArray();
        List<String> selected =
                Arrays.stream(found).mapToObj(at -> names.get(at).strip()).toList();
        int[] fields = Arrays.stream(found)
                .map(at -> at < layout.names().size() ? at : -1)
                .toArray();
        constants = folders.constants(selected, fields);
        requireOnlyTitlesAbove();
        if (request.text().delimiter() == null
                && Arrays.stream(fields, 0, selection.keys().size()).anyMatch(field -> field > 0)) {
            requireNoSpaceAfterDelimiter(place);
        }
        rows = new DelimitedRows(layout, fields, request.text());
        countColumn = CountColumn.among(columns().subList(0, layout.names().size()), fields, layout.sample());
        schema = KeySchema.ofText(
                List.copyOf(selected.subList(0, selection.keys().size())));
    }

    private int find(String column, String place) {
        try {
            return Columns.find(names, column, place);
        } catch (UserException e) {
            boolean mayBeFurtherDown = !Columns.isPosition(column)
                    && layout.above().size() + layout.sample().size() + 1 >= LayoutFinder.ROWS_SAMPLED
                    && Spelling.nearest(column, layout.names()).isEmpty();
            throw mayBeFurtherDown
                    ? new UserException(
                            "%s A header is looked for only in the first %s rows.",
                            e.message(), LayoutFinder.ROWS_SAMPLED)
                    : e;
        }
    }

    /**
     * Fails if a row above the header looks like data, as happens when sorting a file moves its header among the rows.
     */
    private void requireOnlyTitlesAbove() {
        List<String> data = layout.above().stream()
                .filter(row -> row.size() > 1
                        && row.size() == layout.width()
                        && row.stream().filter(cell -> !cell.isBlank()).count()
                                >= layout.names().stream()
                                        .filter(cell -> !cell.isBlank())
                                        .count()
                        && FirstRow.fitsBelow(row, layout.sample()))
                .findFirst()
                .orElse(null);
        if (data != null) {
            throw new UserException(
                    "%s: the row %s above this header looks like data. Move the header to the top or, if that row is a title, remove it.",
                    place(-1), Printable.quoted(String.join(layout.dialect().delimiter(), data), 60));
        }
    }

    /**
     * Fails if a space follows every delimiter. A job may or may not trim its fields, and " Paris" hashes differently
     * from "Paris".
     */
    private void requireNoSpaceAfterDelimiter(String place) {
        String delimiter = layout.dialect().delimiter();
        if (!layout.sample().isEmpty()
                && layout.sample().stream()
                        .allMatch(row -> row.stream().skip(1).allMatch(cell -> cell.startsWith(" ")))) {
            throw new UserException(
                    "%s: a space follows each delimiter. Pass %s %s if the job drops it, or %2$s %s if it is part of the key.",
                    place, Setting.DELIMITER, Shell.word(delimiter + " "), Shell.word(delimiter));
        }
    }

    /** Detects the content's layout, or returns empty if the content has no rows. */
    public static Optional<Layout> layout(Content content, InputRequest request) throws IOException {
        LayoutFinder finder =
                new LayoutFinder(content.source().name(), content.head(LayoutFinder.HEAD_BYTES), request.text());
        List<String> names = request.selection().columns().stream()
                .filter(column -> !Columns.isPosition(column))
                .toList();
        if (request.text().has(TextOptions.Flag.NO_HEADER)) {
            return finder.byShape((first, below) -> false);
        }
        // A folder's column is usually not in the header, and the file may then have none.
        FolderColumns folders = new FolderColumns(content.source().location());
        List<String> stored =
                names.stream().filter(name -> folders.find(name).isEmpty()).toList();
        if (stored.isEmpty()) {
            return finder.byShape((first, below) -> isHeader(first, below, content.source(), request, folders));
        }
        return finder.byNames(header -> stored.stream()
                        .allMatch(name -> header.stream().anyMatch(cell -> Columns.isSameName(cell, name))))
                .or(() -> finder.byShape((first, below) -> true));
    }

    /**
     * Decides whether the first row is a header when columns are given by position. A number that is too large for a
     * position, such as 2024, is taken as a name in the header.
     */
    private static boolean isHeader(
            List<String> first, List<List<String>> below, Source file, InputRequest request, FolderColumns folders) {
        List<String> wanted = request.selection().columns().stream()
                .filter(name ->
                        folders.find(name).isEmpty() || first.stream().anyMatch(cell -> Columns.isSameName(cell, name)))
                .toList();
        if (request.text().has(TextOptions.Flag.HEADER)
                || wanted.stream().anyMatch(column -> Columns.position(column, first.size()) < 0)) {
            return true;
        }
        FirstRow row = FirstRow.of(first, below, file.fileName());
        if (row == FirstRow.UNCLEAR && request.selection().keys().isEmpty() && FirstRow.standsOut(first, below)) {
            // The columns are only being listed, under names that the user will see.
            return true;
        }
        if (row == FirstRow.UNCLEAR) {
            throw new UserException(
                    "%s: the first row, %s, could be a header or data. Pass %s or %s.",
                    file.name(), Printable.quoted(String.join(", ", first), 60), Setting.HEADER, Setting.NO_HEADER);
        }
        return row == FirstRow.HEADER;
    }

    @Override
    public KeySchema schema() {
        return schema;
    }

    @Override
    public List<String> columns() {
        return names.stream().map(String::strip).toList();
    }

    @Override
    public List<Constant> constants() {
        return constants;
    }

    @Override
    protected long parse(Chunk chunk, RowMapper mapper) {
        return Scanner.reads(rows.dialect)
                ? new Scanner(rows, mapper, chunk).scan()
                : new ReferenceParser(rows, mapper).parse(chunk, 0, 0);
    }

    @Override
    public Optional<CountColumn> countColumn() {
        return countColumn;
    }

    @Override
    public boolean mayGroupDigitsWithDots() {
        return !layout.dialect().delimiter().startsWith(",");
    }

    @Override
    public int titleRows() {
        return layout.above().size();
    }
}
