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

/** What both parsers of delimited text do with a record once its fields are found. */
final class DelimitedRows {

    /** What psql, sqlcmd, Beeline and mysql print below a result. */
    private static final Pattern FOOTER =
            Pattern.compile("\\([\\d,]+ rows?( affected)?\\)|[\\d,]+ rows? (selected|in set)( \\(.*\\)|\\.)");

    final Dialect dialect;
    /** For each cell of the row, the field that it comes from. */
    final int[] fieldOfCell;

    final int lastField;
    final int width;

    private final int names;
    private final boolean isFreeForm;
    private final boolean trustsQuotes;
    private final byte[] header;
    private final byte[] markedHeader;

    /** For each byte, whether a record that starts with it is neither empty nor behind a BOM. */
    private final boolean[] startsText = new boolean[256];

    DelimitedRows(Layout layout, int[] fieldOfCell, TextOptions options) {
        this.fieldOfCell = fieldOfCell;
        dialect = layout.dialect();
        lastField = Arrays.stream(fieldOfCell).max().orElse(0);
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

    /** The mapper's row holds the cells that the record has; the range is its text without the line end. */
    void accept(byte[] bytes, int start, int end, int fields, long line, RowMapper mapper) {
        accept(bytes, start, end, fields, line, mapper, false);
    }

    /** The same, for a record that may have text after a closing quote. */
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

    /** A field too many or too few moves those after it. Nothing can move the first. */
    private boolean mayBeShifted(int fields) {
        return fields != width && fields != names && !isFreeForm && (lastField > 0 || fields == 1);
    }

    private static boolean isFooter(byte[] bytes, int start, int end) {
        return end > start
                && (bytes[end - 1] == ')' || bytes[end - 1] == '.')
                && FOOTER.matcher(new String(bytes, start, end - start, ISO_8859_1))
                        .matches();
    }

    /** Whether a record of one line would be mapped without a finding. */
    boolean isUnremarkable(byte[] bytes, int start, int end, int fields) {
        byte first = bytes[start];
        boolean isPlainlyData = startsText[first & 0xff] && end - start != header.length;
        return fields == width
                && (width == 1
                        ? !isFooter(bytes, start, end)
                        : isPlainlyData || !(isEmpty(bytes, start, end) || isHeader(bytes, start, end)));
    }

    /** Whether it is a whole row when backslashes escape its quotes, and one whose selected cells differ. */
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
                                .anyMatch(cell -> !Key.of(other.cells()
                                                .get(fieldOfCell[cell])
                                                .getBytes(ISO_8859_1))
                                        .equals(mapper.row.get(cell))));
    }

    /** Files that were joined end to end repeat it, perhaps with each one's byte order mark. */
    private boolean isHeader(byte[] bytes, int start, int end) {
        return header.length > 0
                && (Arrays.equals(bytes, start, end, header, 0, header.length)
                        || Arrays.equals(bytes, start, end, markedHeader, 0, markedHeader.length));
    }

    /** Two stray quotes make one legal record of all the rows between them. It shows in three or more lines that each look like a row. */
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

    /** Each of the swallowed rows counts as a bad one. */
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

    private static String quoted(byte[] bytes, int start, int end) {
        return Printable.quoted(new Key(bytes, start, end - start).toString());
    }

    /** Whether every field is spaces, or two quotes. */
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
