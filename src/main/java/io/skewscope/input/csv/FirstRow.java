package io.skewscope.input.csv;

import io.skewscope.key.KeyLabel;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Whether the first row of a delimited file is a header or data, as far as the rows below it show. */
enum FirstRow {
    HEADER,
    DATA,
    UNCLEAR;

    /** A number, a date or a time. */
    private static final Pattern FIGURE = Pattern.compile("[-+]?\\.?\\d[-+\\d.,:/ TZeE]*");

    /** A header may have these: the years or days of a pivot table. */
    private static final Pattern PERIOD =
            Pattern.compile("(19|20)\\d\\d([-/.]?\\d\\d?){0,2}|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4}");

    /** The names that MapReduce and Hive give to their output, which has no header. */
    private static final Pattern JOB_OUTPUT = Pattern.compile("(part-([mr]-)?\\d{5}|\\d{6}_\\d+)(\\.(gz|bz2|zst))?");

    /** A row is taken for one or the other only if some cell speaks for that, and none against. */
    static FirstRow of(List<String> first, List<List<String>> below, String fileName) {
        boolean isData = JOB_OUTPUT.matcher(fileName).matches();
        boolean isHeader = false;
        // A header may come again where files were joined, and then says nothing of the other rows.
        List<List<String>> body = below.stream()
                .filter(row -> first.size() == 1 || !row.equals(first))
                .toList();
        for (int at = 0; at < first.size(); at++) {
            String cell = first.get(at).strip();
            List<String> column = column(body, at);
            if (FIGURE.matcher(cell).matches()) {
                // pandas names columns by their number.
                boolean couldBeName = cell.equals(Integer.toString(at)) || cell.equals(Integer.toString(at + 1));
                isData |= !couldBeName
                        && !(PERIOD.matcher(cell).matches() && !column.stream().allMatch(PERIOD.asMatchPredicate()));
            } else if (!isMissing(cell)) {
                isData |= column.contains(cell);
                isHeader |= holdsFigures(column);
            }
        }
        return isData == isHeader ? UNCLEAR : isData ? DATA : HEADER;
    }

    /** Whether a row could be one of those below, since it has figures wherever they all do. */
    static boolean fitsBelow(List<String> row, List<List<String>> below) {
        return IntStream.range(0, row.size())
                .allMatch(at -> holdsFigures(column(below, at))
                        == FIGURE.matcher(row.get(at).strip()).matches());
    }

    private static List<String> column(List<List<String>> rows, int at) {
        return rows.stream()
                .filter(row -> at < row.size())
                .map(row -> row.get(at).strip())
                .filter(cell -> !isMissing(cell))
                .toList();
    }

    private static boolean holdsFigures(List<String> column) {
        return !column.isEmpty() && column.stream().allMatch(FIGURE.asMatchPredicate());
    }

    private static boolean isMissing(String cell) {
        return cell.isEmpty() || KeyLabel.looksLikeNull(cell);
    }
}
