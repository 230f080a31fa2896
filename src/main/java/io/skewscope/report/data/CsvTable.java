package io.skewscope.report.data;

import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.key.KeyLabel;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Rows that can be written once as CSV, escaped so that no spreadsheet runs a cell as a formula. */
record CsvTable(String header, Stream<Line> lines) {
    /** Matches a cell that a spreadsheet would run as a formula, except for a plain negative number. */
    private static final Pattern FORMULA =
            Pattern.compile("(?s)(?!-\\d+(\\.\\d+)?(E-?\\d+)?$)[\\s\\u00a0\\u3000]*[=+\\-@＝＋－＠].*");

    record Line(List<@Nullable Object> cells) {}

    static Line line(@Nullable Object... cells) {
        return new Line(Arrays.<@Nullable Object>asList(cells));
    }

    void writeTo(Writer writer) throws IOException {
        // Text is always quoted, so that a spreadsheet which splits at semicolons finds no new cell in a key.
        CSVPrinter out = new CSVPrinter(
                writer,
                CSVFormat.RFC4180
                        .builder()
                        .setRecordSeparator('\n')
                        .setQuoteMode(QuoteMode.NON_NUMERIC)
                        .get());
        writer.append(header).append('\n');
        for (Iterator<Line> each = lines.iterator(); each.hasNext(); out.println()) {
            for (Object cell : each.next().cells) {
                out.print(
                        cell instanceof Double number
                                ? BigDecimal.valueOf(Json.tidy(number))
                                : cell == null || cell instanceof Number ? cell : text(cell));
            }
        }
        out.flush();
    }

    private static String text(Object cell) {
        String text = Printable.escaped(
                cell instanceof KeyLabel key
                        ? key.text()
                        : cell instanceof Enum<?> constant ? Labels.of(constant) : cell.toString());
        return FORMULA.matcher(text).matches() ? "'" + text : text;
    }
}
