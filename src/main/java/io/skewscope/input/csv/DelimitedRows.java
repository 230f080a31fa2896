package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.Guess;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.RowFindings;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Dialect;
import io.skewscope.key.Key;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.function.Failable;

/** Checks and maps a delimited record once its fields are found. Both parsers of delimited text use this class. */
final class DelimitedRows {

    /** Matches the footer that psql, sqlcmd, Beeline and mysql print below a result. */
    private static final Pattern FOOTER =
            Pattern.compile("\\([\\d,]+ rows?( affected)?\\)|[\\d,]+ rows? (selected|in set)( \\(.*\\)|\\.)");

    final Dialect dialect;
    /** For each cell of the row, the field that it comes from, or -1 if it comes from a folder's name. */
    final int[] fieldOfCell;

    /** The selected fields in their order, and for each cell its index among them. */
    final int[] selectedFields;

    final int[] columnOfCell;

    /** For each field up to the last selected one, the cells that it fills. */
    final int[][] cellsOfField;

    final int lastField;
    final int width;

    private final int names;
    private final boolean isFreeForm;
    private final boolean trustsQuotes;
    private final boolean keepsEmptyRows;
    private final boolean padsShortRows;
    private final boolean doubtsEmptyRows;
    private final long recordsInARow;
    private final byte[] header;
    private final byte[] markedHeader;

    /** For each byte value, whether a record that starts with it is certain not to be empty or to start with a BOM. */
    private final boolean[] startsText = new boolean[256];

    DelimitedRows(Layout layout, int[] fieldOfCell, InputRequest request) {
        TextOptions options = request.text();
        this.fieldOfCell = fieldOfCell;
        dialect = layout.dialect();
        selectedFields = Arrays.stream(fieldOfCell)
                .filter(field -> field >= 0)
                .distinct()
                .sorted()
                .toArray();
        columnOfCell = Arrays.stream(fieldOfCell)
                .map(field -> Arrays.binarySearch(selectedFields, field))
                .toArray();
        lastField = Arrays.stream(selectedFields).max().orElse(0);
        cellsOfField = new int[lastField + 1][0];
        for (int cell = 0; cell < fieldOfCell.length; cell++) {
            if (fieldOfCell[cell] >= 0) {
                cellsOfField[fieldOfCell[cell]] = ArrayUtils.add(cellsOfField[fieldOfCell[cell]], cell);
            }
        }
        width = layout.width();
        names = layout.names().size();
        isFreeForm = layout.isFreeForm();
        trustsQuotes = options.quote() != null;
        keepsEmptyRows = options.has(TextOptions.Flag.KEEP_EMPTY_ROWS);
        padsShortRows = options.has(TextOptions.Flag.MISSING_AS_NULL);
        doubtsEmptyRows = !options.has(TextOptions.Flag.SKIP_EMPTY_ROWS)
                && request.selection().count() == null;
        recordsInARow = request.selection().hasOneRecordInARow() ? 1 : Guess.ALL_RECORDS;
        header = layout.header().getBytes(ISO_8859_1);
        markedHeader = ArrayUtils.addAll(ByteOrderMark.UTF_8.getBytes(), header);
        IntStream.range('!', markedHeader[0] & 0xff)
                .forEach(first -> startsText[first] =
                        first != dialect.quote() && dialect.delimiter().indexOf(first) < 0);
    }

    /**
     * Checks and maps a record whose cells are already in the mapper's row. The range is its text without the line end.
     */
    void accept(byte[] bytes, int start, int end, int fields, long line, RowMapper mapper) {
        accept(bytes, start, end, fields, line, mapper, false);
    }

    /** Checks and maps a record whose fields another parser found. It may have text after a closing quote. */
    void acceptParsed(String record, List<String> fields, long line, RowMapper mapper) {
        for (int cell = 0; cell < fieldOfCell.length; cell++) {
            if (fieldOfCell[cell] >= 0 && fieldOfCell[cell] < fields.size()) {
                mapper.row.set(cell, Key.of(fields.get(fieldOfCell[cell]).getBytes(ISO_8859_1)));
            }
        }
        accept(record.getBytes(ISO_8859_1), 0, record.length(), fields.size(), line, mapper, true);
    }

    private void accept(byte[] bytes, int start, int end, int fields, long line, RowMapper mapper, boolean untidy) {
        if (width > 1 && !(keepsEmptyRows && fields == width) && isEmpty(bytes, start, end)) {
            mapper.empty();
            if (doubtsEmptyRows && fields == width) {
                mapper.findings.guessed("empty rows", line, 1, DelimitedRows::emptyRows);
            }
        } else if (fields != width
                && !isFreeForm
                && end - start > 1
                && bytes[start] == '#'
                && bytes[start + 1] == ' ') {
            mapper.empty();
        } else if (width > 1 && isHeader(bytes, start, end)) {
            mapper.findings.add(
                    RowFindings.Kind.REPEATED_HEADER,
                    line,
                    (place, rows) -> Warning.of(
                            "%s: the header is repeated (%s in all). Such rows were not counted as records.",
                            place, Figures.count((double) rows, "row")));
        } else if ((fields != width || untidy) && needsEscapes(bytes, start, end, fields, mapper)) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row has \\\" inside quotes, as Spark writes them, and means something else without %s '\\'",
                            Setting.ESCAPE));
        } else if (fields == 1 && isFooter(bytes, start, end)) {
            mapper.bad(line, Message.of("%s is a console's footer, not a key", quoted(bytes, start, end)));
        } else if (padsShortRows && (fields < width || fields <= lastField)) {
            IntStream.range(0, fieldOfCell.length)
                    .filter(cell -> fieldOfCell[cell] >= fields)
                    .forEach(cell -> mapper.row.set(cell, null));
            map(bytes, start, end, line, mapper);
        } else if (fields <= lastField) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row %s has %s, and column %s is needed (if empty fields at the end are left out, pass %s)",
                            quoted(bytes, start, end),
                            Figures.count(fields, "field"),
                            lastField + 1,
                            Setting.MISSING_AS_NULL));
        } else if (mayBeShifted(fields)) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row %s has %s instead of %s, so its columns may have shifted (see %s and %s)",
                            quoted(bytes, start, end),
                            Figures.count(fields, "field"),
                            width,
                            Setting.DELIMITER,
                            Setting.QUOTE));
        } else {
            map(bytes, start, end, line, mapper);
        }
    }

    private static void map(byte[] bytes, int start, int end, long line, RowMapper mapper) {
        mapper.row.set(mapper.row.whole, bytes, start, end - start);
        mapper.map(line);
    }

    private static Guess emptyRows(String place) {
        return new Guess(
                Message.of("Rows of nothing but delimiters are no records (%s).", Setting.EMPTY_ROWS),
                Setting.EMPTY_ROWS.to("keep"),
                Message.of(
                        "%s: this row and others hold nothing but delimiters, and the result depends on them. Pass %s keep if each is a record of nulls, as it is for Spark, or %2$s skip if a spreadsheet left them.",
                        place, Setting.EMPTY_ROWS),
                0);
    }

    /** Returns whether an extra or missing field may have shifted a selected column. The first column cannot shift. */
    private boolean mayBeShifted(int fields) {
        return fields != width && fields != names && !isFreeForm && (lastField > 0 || fields == 1);
    }

    private static boolean isFooter(byte[] bytes, int start, int end) {
        return end > start
                && (bytes[end - 1] == ')' || bytes[end - 1] == '.')
                && FOOTER.matcher(new String(bytes, start, end - start, ISO_8859_1))
                        .matches();
    }

    /** Returns whether a one-line record would be mapped without a warning or error. */
    boolean isClean(byte[] bytes, int start, int end, int fields) {
        byte first = bytes[start];
        boolean isPlainlyData = startsText[first & 0xff] && end - start != header.length;
        return fields == width
                && (width == 1
                        ? !isFooter(bytes, start, end)
                        : isPlainlyData || !(isEmpty(bytes, start, end) || isHeader(bytes, start, end)));
    }

    /** Returns whether treating backslashes as escapes would give a complete row with different selected cells. */
    private boolean needsEscapes(byte[] bytes, int start, int end, int fields, RowMapper mapper) {
        if (dialect.quote() != '"'
                || dialect.delimiter().isEmpty()
                || !new String(bytes, start, end - start, ISO_8859_1).contains("\\\"")) {
            return false;
        }
        TextOptions spark = new TextOptions(dialect.delimiter(), null, "\\", "", Set.of());
        String usual = new String(
                Failable.get(
                        new EscapedQuotes(new ByteArrayInputStream(bytes, start, end - start), spark)::readAllBytes),
                ISO_8859_1);
        RawRecords other = new RawRecords(usual, dialect);
        return other.next()
                && other.cells().size() == width
                && !RawRecords.hasUnclosedQuote(usual, dialect)
                && (fields <= lastField
                        || IntStream.range(0, fieldOfCell.length)
                                .filter(cell -> fieldOfCell[cell] >= 0)
                                .anyMatch(cell -> !Key.of(other.cells()
                                                .get(fieldOfCell[cell])
                                                .getBytes(ISO_8859_1))
                                        .equals(mapper.row.get(cell))));
    }

    /** Returns whether the record repeats the header, perhaps after a byte order mark, as in concatenated files. */
    private boolean isHeader(byte[] bytes, int start, int end) {
        return header.length > 0
                && (Arrays.equals(bytes, start, end, header, 0, header.length)
                        || Arrays.equals(bytes, start, end, markedHeader, 0, markedHeader.length));
    }

    /**
     * Returns whether the record spans three or more lines that each look like a row: they have all fields, no comma of
     * prose, and numbers in the same columns. This happens when two stray quotes turn the rows between them into one record.
     */
    boolean swallowsRows(byte[] bytes, int start, int end) {
        if (trustsQuotes || width == 1) {
            return false;
        }
        List<List<String>> lines = new String(bytes, start, end - start, ISO_8859_1)
                .lines()
                .filter(line -> !line.isBlank())
                .map(this::split)
                .toList();
        return lines.size() > 2
                && lines.stream()
                        .allMatch(cells ->
                                cells.size() == width && cells.stream().skip(1).noneMatch(cell -> cell.startsWith(" ")))
                && Stream.of(0, width - 1)
                        .allMatch(at -> lines.stream()
                                        .map(cells -> FirstRow.isFigure(cells.get(at)))
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** Maps a line whose quote never closes, if it is a whole row of tabs. Few programs quote those. */
    boolean acceptUnquoted(String record, long line, RowMapper mapper) {
        if (trustsQuotes
                || !dialect.delimiter().equals("\t")
                || split(record).size() != width
                || record.contains("\\\"")) {
            return false;
        }
        mapper.findings.guessed(
                "open quote",
                line,
                0,
                place -> Guess.note(Message.of("The quote at %s never closes, and is plain text.", place)));
        acceptParsed(record, split(record), line, mapper);
        return true;
    }

    private List<String> split(String line) {
        return List.of(line.split(Pattern.quote(dialect.delimiter()), -1));
    }

    /** Maps each line of a record that {@link #swallowsRows} as a row, in which quotes are plain text. */
    void acceptEachLine(byte[] bytes, int start, int end, long line, RowMapper mapper) {
        List<String> lines =
                new String(bytes, start, end - start, ISO_8859_1).lines().toList();
        String quote = Character.toString(dialect.quote());
        mapper.findings.guessed(
                "stray quotes",
                line,
                recordsInARow == 1 ? lines.size() : recordsInARow,
                place -> new Guess(
                        Message.of("The quote at %s is taken for plain text (%s).", place, Setting.QUOTE),
                        Setting.QUOTE.to(quote),
                        Message.of(
                                "%s: a quote opens here, and makes one record of lines that each look like a row. The result depends on it. Pass %s none if quotes are plain text, or %2$s '%s' if this is one record.",
                                place, Setting.QUOTE, quote),
                        0));
        for (int at = 0; at < lines.size(); at++) {
            acceptParsed(lines.get(at), split(lines.get(at)), line + at, mapper);
        }
    }

    /** Copies the inside of a quoted field with its doubled quotes collapsed, and returns the new length. */
    int undouble(byte[] bytes, int from, int to, byte[] into, int start) {
        int length = 0;
        for (int at = from; at < to; at += bytes[at] == dialect.quote() ? 2 : 1) {
            into[start + length++] = bytes[at];
        }
        return length;
    }

    private static String quoted(byte[] bytes, int start, int end) {
        return Printable.quoted(new Key(bytes, start, end - start).toString());
    }

    /** Returns whether every field is blank or an empty pair of quotes. */
    private boolean isEmpty(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end) {
            if (bytes[at] == ' ' || bytes[at] == '\t') {
                at++;
            } else if (dialect.hasDelimiter(bytes, at, end)) {
                at += dialect.delimiter().length();
            } else if (bytes[at] == dialect.quote()
                    && at + 1 < end
                    && bytes[at + 1] == dialect.quote()
                    && (at + 2 == end || bytes[at + 2] != dialect.quote())) {
                at += 2;
            } else {
                return false;
            }
        }
        return true;
    }
}
