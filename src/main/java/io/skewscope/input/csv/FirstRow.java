package io.skewscope.input.csv;

import io.skewscope.key.KeyLabel;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Whether the first row of a delimited file is a header or data, judging by the rows below it. */
enum FirstRow {
    HEADER,
    LIKELY_HEADER,
    LIKELY_DATA,
    DATA;

    /** Matches a number, a date or a time. */
    private static final Pattern FIGURE = Pattern.compile("[-+]?\\.?\\d[-+\\d.,:/ TZeE]*");

    /** Matches a year or a day, which the header of a pivot table may contain. */
    private static final Pattern PERIOD =
            Pattern.compile("(19|20)\\d\\d([-/.]?\\d\\d?){0,2}|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4}");

    /** Matches what a code or an address has, and a name seldom does. */
    private static final Pattern MARK = Pattern.compile("[\\d@/]");

    /** What one cell of the first row suggests. */
    private enum Sign {
        WORD_ABOVE_FIGURES,
        RECURS,
        FIGURE,
        MARKED_AS_OTHERS,
        UNMARKED,
        NONE
    }

    static FirstRow of(List<String> first, List<List<String>> below) {
        // Concatenated files may repeat the header, and such a repeat is no evidence about the data rows.
        List<List<String>> body = below.stream()
                .filter(row -> first.size() == 1 || !row.equals(first))
                .toList();
        List<Sign> signs = IntStream.range(0, first.size())
                .mapToObj(at -> sign(first.get(at).strip(), first.get(0).isEmpty() ? at - 1 : at, column(body, at)))
                .toList();
        int words = Collections.frequency(signs, Sign.WORD_ABOVE_FIGURES);
        int recurring = Collections.frequency(signs, Sign.RECURS);
        if (recurring > 0 || signs.contains(Sign.FIGURE)) {
            return words == 0 ? DATA : words >= recurring ? LIKELY_HEADER : LIKELY_DATA;
        }
        if (words > 0) {
            return HEADER;
        }
        return signs.contains(Sign.MARKED_AS_OTHERS) && !signs.contains(Sign.UNMARKED) ? LIKELY_DATA : LIKELY_HEADER;
    }

    private static Sign sign(String cell, int number, List<String> column) {
        if (isFigure(cell)) {
            // pandas names columns by their number, after its index, which has no name.
            boolean couldBeName = cell.equals(Integer.toString(number))
                    || (PERIOD.matcher(cell).matches() && !column.stream().allMatch(PERIOD.asMatchPredicate()));
            return couldBeName
                    ? Sign.NONE
                    : cell.equals(Integer.toString(number + 1)) ? Sign.MARKED_AS_OTHERS : Sign.FIGURE;
        } else if (isMissing(cell) || column.isEmpty()) {
            return Sign.NONE;
        } else if (column.contains(cell)) {
            return Sign.RECURS;
        } else if (holdsFigures(column)) {
            return Sign.WORD_ABOVE_FIGURES;
        }
        return !column.stream().allMatch(MARK.asPredicate())
                ? Sign.NONE
                : MARK.matcher(cell).find() ? Sign.MARKED_AS_OTHERS : Sign.UNMARKED;
    }

    /** Returns whether the row could be data: it has numbers or dates in exactly the columns where all rows below do. */
    static boolean fitsBelow(List<String> row, List<List<String>> below) {
        return IntStream.range(0, row.size()).allMatch(at -> holdsFigures(column(below, at)) == isFigure(row.get(at)));
    }

    static boolean hasFigures(List<List<String>> rows, int at) {
        return holdsFigures(column(rows, at));
    }

    static boolean isFigure(String cell) {
        return FIGURE.matcher(cell.strip()).matches();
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
        return cell.length() < 2
                ? !StringUtils.isAlphanumeric(cell)
                : cell.equals("NA") || (!Character.isDigit(cell.charAt(0)) && KeyLabel.looksLikeNull(cell));
    }
}
