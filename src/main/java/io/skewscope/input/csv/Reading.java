package io.skewscope.input.csv;

import io.skewscope.input.text.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The start of a text, as one delimiter splits it.
 *
 * @param text the text, with one char for each byte
 * @param lines its first rows that are not empty
 * @param usualWidth the number of fields that most of them have
 * @param regularity the share of them that have it
 */
record Reading(Dialect dialect, String text, int start, List<Reading.Line> lines, int usualWidth, double regularity) {
    static final int ROWS_SAMPLED = 100;

    record Line(List<String> cells, int start, int end) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        boolean isComment() {
            return cells.get(0).startsWith("# ") || cells.get(0).startsWith("##") || cells.equals(List.of("#"));
        }
    }

    /** The number of fields that most rows have, the larger one in a tie, and the share of the rows that have it. */
    record Width(int usual, double share) {
        static Width of(List<List<String>> rows) {
            List<Integer> sizes = rows.stream().map(List::size).toList();
            return sizes.stream()
                    .distinct()
                    .map(size -> new Width(size, Collections.frequency(sizes, size) / (double) sizes.size()))
                    .max(Comparator.comparingDouble(Width::share).thenComparingInt(Width::usual))
                    .orElse(new Width(1, 0));
        }
    }

    /** Reads from an offset. If the text is cut from a longer one, its last row is left out. */
    static Reading of(Dialect dialect, String text, int start, boolean isCut) {
        List<Line> lines = new ArrayList<>();
        for (RawRecords records = new RawRecords(text.substring(start), dialect);
                lines.size() < ROWS_SAMPLED && records.next(); ) {
            Line line = new Line(records.decodedCells().toList(), start + records.start(), start + records.end());
            if (line.filled() > 0 && !(isCut && line.end == text.length() && !lines.isEmpty())) {
                lines.add(line);
            }
        }
        List<Line> rows = lines.size() > 1 && lines.get(0).isComment() ? lines.subList(1, lines.size()) : lines;
        Width width = Width.of(rows.stream().map(Line::cells).toList());
        return new Reading(dialect, text, start, lines, width.usual, width.share);
    }

    List<String> row(int at) {
        return lines.get(at).cells;
    }

    List<List<String>> rowsFrom(int first) {
        return lines.stream().skip(first).map(Line::cells).toList();
    }

    FirstRow judge(int at) {
        return FirstRow.of(row(at), rowsFrom(at + 1));
    }

    long lineAt(int offset) {
        return 1L + RawRecords.lineEnds(text.substring(0, offset));
    }

    /** Returns the index of the row that passes the test, or -1. */
    int headerByNames(Predicate<List<String>> isHeader) {
        int[] found = IntStream.range(0, lines.size())
                .filter(at -> isHeader.test(row(at)))
                .limit(2)
                .toArray();
        if (found.length < 2) {
            return found.length == 0 ? -1 : found[0];
        }
        // A title above the header may be the same text as the column's name.
        Line second = lines.get(found[1]);
        boolean titled = lines.get(found[0]).filled() == 1
                && !row(found[0]).get(0).isBlank()
                && second.filled() > 1
                && second.cells.size() == usualWidth
                && found[1] <= found[0] + 3;
        return found[titled ? 1 : 0];
    }

    /** Returns the index of the first row below any titles and comments. Of two rows of names, it is the fuller one. */
    int firstOfTable() {
        long usuallyFilled = lines.stream()
                .mapToLong(Line::filled)
                .sorted()
                .skip(lines.size() / 2)
                .findFirst()
                .orElse(0);
        int[] full = IntStream.range(0, lines.size())
                .filter(at -> 2 * lines.get(at).filled() > usuallyFilled
                        || row(at).stream().skip(1).noneMatch(String::isBlank))
                .filter(at -> isAsWide(at) || row(at).size() > usualWidth)
                .toArray();
        int exact = Arrays.stream(full).filter(this::isAsWide).findFirst().orElse(0);
        // A wider row is a header only if the table has no other.
        int first = full.length == 0 || judge(exact) == FirstRow.HEADER ? exact : full[0];
        int unmarked = (int) lines.stream()
                .takeWhile(line -> line.cells.get(0).startsWith("#"))
                .count();
        if (unmarked > first && unmarked < lines.size() && isAsWide(unmarked) && judge(unmarked) == FirstRow.HEADER) {
            return unmarked;
        }
        // A header may name only some of its columns.
        if (first > 0 && judge(first) == FirstRow.DATA && isAsWide(first - 1) && judge(first - 1) != FirstRow.DATA) {
            return first - 1;
        }
        if (first + 1 < lines.size()
                && lines.get(first).isComment()
                && (!isAsWide(first) || judge(first + 1) != FirstRow.DATA)) {
            return first + 1;
        }
        return hasSecondHeader(first) && distinct(first + 1) > distinct(first) ? first + 1 : first;
    }

    /** Returns whether a row has the usual number of fields, apart from delimiters at the end of it or of the others. */
    boolean isAsWide(int at) {
        return row(at).size() == usualWidth || restIsBlank(row(at), rowsFrom(at + 1), usualWidth);
    }

    /** Returns whether a row, and the others that have the width, are blank past the end of the shorter. */
    static boolean restIsBlank(List<String> first, List<List<String>> others, int width) {
        return Stream.concat(Stream.of(first), others.stream().filter(row -> row.size() == width))
                .allMatch(
                        row -> row.stream().skip(Math.min(first.size(), width)).allMatch(String::isBlank));
    }

    /** Returns whether the row below a header holds names too, or units. */
    boolean hasSecondHeader(int header) {
        return usualWidth > 1
                && header + 3 < lines.size()
                && !row(header + 1).equals(row(header))
                && (judge(header + 1) == FirstRow.HEADER
                        || String.join("", row(header + 1)).matches("[\\p{Sc}%#°\\s]+"))
                // A count such as 1.2M, or a postcode among numbers, is data.
                && IntStream.range(0, row(header + 1).size())
                        .noneMatch(at -> row(header + 1).get(at).matches("\\W*\\d.*|.*\\d[A-Z]+")
                                && FirstRow.hasFigures(rowsFrom(header + 2), at));
    }

    private long distinct(int at) {
        return row(at).stream().filter(cell -> !cell.isBlank()).distinct().count();
    }

    /** Returns whether spaces or colons part the fields of a table, and not the words of names, times or addresses. */
    boolean isTable() {
        List<List<String>> body = rowsFrom(2);
        return regularity == 1
                && lines.size() > 2
                && (usualWidth > 3
                        || body.size() == 1
                        || IntStream.range(0, usualWidth)
                                .allMatch(at -> body.stream()
                                                .map(row -> row.get(at))
                                                .distinct()
                                                .count()
                                        > 1))
                && (usualWidth > 2
                        || (usualWidth == 2
                                && !body.get(0).get(1).contains(":")
                                && IntStream.range(0, 2).anyMatch(at -> FirstRow.hasFigures(body, at))));
    }
}
