package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Shown;
import io.skewscope.input.row.InputWarning;
import io.skewscope.input.row.Oddities;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.TextOptions;
import io.skewscope.input.text.Dialect;
import io.skewscope.key.Key;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;

/** What both parsers of delimited text do with a record once its fields are found. */
final class DelimitedRows {
    private static final byte[] BOM = "\ufeff".getBytes(UTF_8);

    final Dialect dialect;
    /** For each cell of the row, the field that it comes from. */
    final int[] fieldOfCell;

    final int lastField;
    final int width;

    private final byte[] header;

    /** For each byte, whether a record that starts with it is neither empty nor behind a BOM. */
    private final boolean[] startsText = new boolean[256];

    DelimitedRows(Layout layout, int[] fieldOfCell) {
        this.fieldOfCell = fieldOfCell;
        dialect = layout.dialect();
        lastField = Arrays.stream(fieldOfCell).max().orElse(0);
        width = layout.names().size();
        header = layout.header().getBytes(ISO_8859_1);
        IntStream.range('!', BOM[0] & 0xff)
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
            mapper.oddities.add(Oddities.Kind.REPEATED_HEADER, line, InputWarning.RepeatedHeader::new);
        } else if ((fields != width || untidy) && needsEscapes(bytes, start, end, fields, mapper)) {
            mapper.bad(
                    line,
                    Message.of(
                            "the row has \\\" inside quotes, as Spark writes them, and means something else without %s '\\'",
                            Setting.ESCAPE));
        } else if (fields <= lastField) {
            tooShort(new Key(bytes, start, end - start), fields, line, mapper);
        } else {
            if (fields != width) {
                mapper.oddities.add(
                        Oddities.Kind.RAGGED_ROW,
                        line,
                        (place, rows) -> new InputWarning.RaggedRows(place, rows, fields, width));
            }
            mapper.row.set(mapper.row.whole, bytes, start, end - start);
            mapper.map(line);
        }
    }

    /** Whether a record would be mapped without a finding. */
    boolean isUnremarkable(byte[] bytes, int start, int end, int fields) {
        byte first = bytes[start];
        boolean isPlainlyData = startsText[first & 0xff] && end - start != header.length;
        return fields == width
                && (isPlainlyData || width == 1 || !(isEmpty(bytes, start, end) || isHeader(bytes, start, end)));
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

    /** Files that were joined end to end repeat it, perhaps with each one's BOM. */
    private boolean isHeader(byte[] bytes, int start, int end) {
        int from = bytes[start] == BOM[0]
                        && end - start >= BOM.length
                        && Arrays.equals(bytes, start, start + BOM.length, BOM, 0, BOM.length)
                ? start + BOM.length
                : start;
        return end - from == header.length
                && from < end
                && bytes[from] == header[0]
                && Arrays.equals(bytes, from, end, header, 0, header.length);
    }

    /**
     * Two stray quotes make one legal record of all the rows between them. It shows in having a row's delimiters on
     * each line.
     */
    void checkSpan(byte[] bytes, int start, int end, int lines, long line, RowMapper mapper) {
        if (lines > 2
                && width > 1
                && IntStream.range(start, end)
                                .filter(at -> dialect.hasDelimiter(bytes, at, end))
                                .count()
                        == (width - 1L) * lines) {
            mapper.oddities.add(
                    Oddities.Kind.ROWS_IN_QUOTES,
                    line,
                    (place, rows) -> new InputWarning.RowsInQuotes(place, rows, lines));
        }
    }

    private void tooShort(Key text, int fields, long line, RowMapper mapper) {
        mapper.bad(
                line,
                Message.of(
                        "the row %s has %s, and column %s is needed",
                        Shown.quoted(text.toString()), Figures.count(fields, "field"), lastField + 1));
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
