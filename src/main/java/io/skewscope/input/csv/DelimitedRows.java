package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.InputWarning;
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
import java.util.stream.LongStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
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
    private final byte[] header;
    private final byte[] markedHeader;

    /** For each byte value, whether a record that starts with it is certain not to be empty or to start with a BOM. */
    private final boolean[] startsText = new boolean[256];

    DelimitedRows(Layout layout, int[] fieldOfCell, TextOptions options) {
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
        cellsOfField = IntStream.rangeClosed(0, lastField)
                .mapToObj(field ->
                        ArrayUtils.indexesOf(fieldOfCell, field).stream().toArray())
                .toArray(int[][]::new);
        width = layout.width();
        names = layout.names().size();
        isFreeForm = layout.isFreeForm();
        trustsQuotes = options.quote() != null;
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

    /** Checks and maps a record that may have text after a closing quote. */
    void acceptUntidy(byte[] bytes, int fields, long line, RowMapper mapper) {
        accept(bytes, 0, bytes.length, fields, line, mapper, true);
    }

    private void accept(byte[] bytes, int start, int end, int fields, long line, RowMapper mapper, boolean untidy) {
        if (width > 1 && isEmpty(bytes, start, end)) {
            mapper.empty();
        } else if (width > 1 && isHeader(bytes, start, end)) {
            mapper.findings.add(RowFindings.Kind.REPEATED_HEADER, line, InputWarning.RepeatedHeader::new);
        } else if ((fields != width || untidy) && needsEscapes(bytes, start, end, fields, mapper)) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row has \\\" inside quotes, as Spark writes them, and means something else without %s '\\'",
                            Setting.ESCAPE));
        } else if (fields == 1 && isFooter(bytes, start, end)) {
            mapper.bad(line, Message.of("%s is a console's footer, not a key", quoted(bytes, start, end)));
        } else if (fields <= lastField) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row %s has %s, and column %s is needed",
                            quoted(bytes, start, end), Figures.count(fields, "field"), lastField + 1));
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
            mapper.row.set(mapper.row.whole, bytes, start, end - start);
            mapper.map(line);
        }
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
     * Returns whether the record spans three or more lines that each look like a row. This happens when two stray
     * quotes turn all the rows between them into one legal record.
     */
    boolean swallowsRows(byte[] bytes, int start, int end) {
        if (trustsQuotes || width == 1) {
            return false;
        }
        List<String> lines = new String(bytes, start, end - start, ISO_8859_1)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        return lines.size() > 2
                && lines.stream().allMatch(line -> StringUtils.countMatches(line, dialect.delimiter()) == width - 1);
    }

    /** Reports each line of a record that {@link #swallowsRows} as a bad row. */
    void refuseEachLine(byte[] bytes, int start, int end, long line, RowMapper mapper) {
        long rows = new String(bytes, start, end - start, ISO_8859_1)
                .lines()
                .filter(text -> !text.isBlank())
                .count();
        Message reason = Message.of(
                "a quote opens here, and makes one record of %s lines that each look like a row (pass %s none if quotes are plain text, or %2$s '%s' if this is one record)",
                rows, Setting.QUOTE, (char) dialect.quote());
        LongStream.range(0, rows).forEach(row -> mapper.bad(line + row, reason));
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
