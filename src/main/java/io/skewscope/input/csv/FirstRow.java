package io.skewscope.input.csv;

import io.skewscope.key.KeyLabel;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Whether the first row of a delimited file is a header or data, judging by the rows below it. */
enum FirstRow {
    HEADER,
    DATA,
    UNCLEAR;

    /** Matches a number, a date or a time. */
    private static final Pattern FIGURE = Pattern.compile("[-+]?\\.?\\d[-+\\d.,:/ TZeE]*");

    /** Matches a year or a day, which the header of a pivot table may contain. */
    private static final Pattern PERIOD =
            Pattern.compile("(19|20)\\d\\d([-/.]?\\d\\d?){0,2}|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4}");

    /** Matches the names that MapReduce and Hive give to their output files, which have no header. */
    static final Pattern JOB_OUTPUT = Pattern.compile("(part-([mr]-)?\\d{5}|\\d{6}_\\d+)(\\.(gz|bz2|zst))?");

    /** Classifies the first row. The result is {@link #UNCLEAR} unless there is evidence for exactly one answer. */
    static FirstRow of(List<String> first, List<List<String>> below, String fileName) {
        boolean isData = JOB_OUTPUT.matcher(fileName).matches();
        boolean isHeader = false;
        // Concatenated files may repeat the header, and such a repeat is no evidence about the data rows.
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

    /**
     * Returns whether the row could be data: it has numbers or dates in exactly the columns where all rows below do.
     */
    static boolean fitsBelow(List<String> row, List<List<String>> below) {
        return IntStream.range(0, row.size())
                .allMatch(at -> holdsFigures(column(below, at))
                        == FIGURE.matcher(row.get(at).strip()).matches());
    }

    /** Returns whether the first row has a word of its own above a column whose values repeat. */
    static boolean standsOut(List<String> first, List<List<String>> below) {
        return IntStream.range(0, first.size()).anyMatch(at -> {
            List<String> column = column(below, at);
            return !column.contains(first.get(at).strip()) && Set.copyOf(column).size() < column.size();
        });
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
