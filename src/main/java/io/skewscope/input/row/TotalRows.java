package io.skewscope.input.row;

import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.TextOptions;
import io.skewscope.key.KeyLabel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds totals and subtotals among rows that each stand for many records, as a pivot table or a ROLLUP has them. It goes
 * by arithmetic alone, since "Total" may be a key and a total may be called anything. Rows that could be sums of others
 * are held back until all are read.
 */
final class TotalRows {
    /** Subtotals are looked for in a table of up to so many rows. Of a longer one, only the largest rows are held. */
    private static final int MOST_ROWS = 50_000;

    private static final int MOST_CELLS = 500_000;
    /** Of three rows with counts as small as 1, 2 and 3, one is the sum of the others too often to mean anything. */
    private static final int LEAST_TOTAL_OF_TWO = 10;

    private static final int MOST_LEVELS = 4;

    /** A CUBE of four columns holds every record this many times. */
    private static final int MOST_REPEATS = 16;

    record Held(Row row, RowFindings.Place place, long count, long valueBytes) {}

    /**
     * What the arithmetic shows.
     *
     * @param unexplained a grand total that the other rows add up to several times, though no subtotal can be told
     */
    record Verdict(Set<RowFindings.Place> totals, @Nullable Held unexplained) {}

    final List<Held> held = new ArrayList<>();

    /** Whether a table has a column that was not selected, by which its rows may also be grouped. */
    boolean hasOtherColumns;

    private final boolean keepsTotals;
    private final int mostRows;
    private long records;
    private long largestPassed;

    TotalRows(InputRequest request) {
        mostRows = Math.min(
                MOST_ROWS, MOST_CELLS / (1 + request.selection().columns().size()));
        keepsTotals = request.text().has(TextOptions.Flag.KEEP_TOTALS)
                || request.selection().count() == null;
    }

    /** Returns whether a row can be mapped at once, and counts it if so. The caller must {@link #hold} any other. */
    boolean passes(long count) {
        if (keepsTotals) {
            return true;
        }
        if (held.size() < mostRows || MOST_REPEATS * count > records) {
            return false;
        }
        records += count;
        largestPassed = Math.max(largestPassed, count);
        return true;
    }

    void hold(Held row) {
        held.add(row);
        records += row.count;
    }

    /** Judges the rows that all threads saw. */
    static Verdict judge(List<TotalRows> all, int keyCells) {
        List<Held> rows = all.stream()
                .flatMap(seen -> seen.held.stream())
                .sorted(Comparator.comparing(Held::place, RowFindings.Place.ORDER))
                .toList();
        long records = all.stream().mapToLong(seen -> seen.records).sum();
        long largestPassed =
                all.stream().mapToLong(seen -> seen.largestPassed).max().orElse(0);
        boolean isShort = largestPassed == 0 && rows.size() <= all.get(0).mostRows;
        Held grand = rows.stream()
                .max(Comparator.comparingLong(Held::count))
                .filter(top ->
                        top.count > largestPassed && records % top.count == 0 && records / top.count <= MOST_REPEATS)
                .filter(top -> rows.size() > (top.count < LEAST_TOTAL_OF_TWO ? 3 : 2)
                        && rows.stream().filter(row -> row.count == top.count).count() == 1)
                .orElse(null);
        Held first = rows.isEmpty() ? null : rows.get(0);
        if (first != null
                && rows.size() > 3
                && first.count == rows.get(rows.size() - 1).count
                && records == 3 * first.count) {
            // The total stands both above the rows and below them.
            return new Verdict(places(List.of(first, rows.get(rows.size() - 1))), null);
        }
        List<Held> totals = isShort ? subtotals(rows, grand, keyCells) : List.of();
        if (grand == null || !totals.isEmpty()) {
            return new Verdict(places(totals), null);
        }
        if (records == 2 * grand.count) {
            return new Verdict(Set.of(grand.place), null);
        }
        boolean hasLevels = keyCells > 1 || all.stream().anyMatch(seen -> seen.hasOtherColumns);
        boolean isSuspect = hasNull(grand, keyCells) || (!isShort && records <= MOST_LEVELS * grand.count);
        return new Verdict(Set.of(), hasLevels && isSuspect ? grand : null);
    }

    private static Set<RowFindings.Place> places(List<Held> rows) {
        return rows.stream().map(Held::place).collect(Collectors.toSet());
    }

    /** Returns the subtotals, with any grand total, if they account for every row. */
    private static List<Held> subtotals(List<Held> rows, @Nullable Held grand, int keyCells) {
        List<Held> nulls = rows.stream().filter(row -> hasNull(row, keyCells)).toList();
        long plain = sum(rows) - sum(nulls);
        // A ROLLUP leaves nulls in its totals, and each level repeats all the records once.
        if (keyCells > 1
                && rows.size() > Math.max(3, nulls.size() + 1)
                && !nulls.isEmpty()
                && nulls.stream().allMatch(row -> row.count <= plain)
                && sum(nulls) % plain == 0
                && sum(nulls) / plain < MOST_REPEATS) {
            return nulls;
        }
        List<Held> others = rows.stream().filter(row -> !row.equals(grand)).toList();
        if (grand != null && sum(others) / grand.count > 1) {
            List<Held> below = Groups.closedBySums(others, (int) (sum(others) / grand.count) - 1);
            if (!below.isEmpty()) {
                return Stream.concat(below.stream(), Stream.of(grand)).toList();
            }
        }
        List<Held> found = List.of();
        for (int levels = MOST_LEVELS; levels > 0 && found.isEmpty(); levels--) {
            found = Groups.closedBySums(rows, levels);
        }
        return found;
    }

    private static long sum(List<Held> rows) {
        return rows.stream().mapToLong(Held::count).sum();
    }

    private static boolean hasNull(Held held, int keyCells) {
        return IntStream.range(0, keyCells)
                .mapToObj(held.row::get)
                .anyMatch(cell -> cell == null || cell.length() == 0 || KeyLabel.looksLikeNull(cell.text()));
    }

    /**
     * Parses counts as groups that each end in their sum, from the last row up. In 1 2 3 4 4, the last 4 can only close
     * the 4 before it, and then the 3 must close 1 and 2. A single row that is left over rules the reading out.
     */
    private static final class Groups {
        private final List<Held> rows;
        private final long[] before;
        private final List<Held> sums = new ArrayList<>();
        private int addedUp;

        private Groups(List<Held> rows) {
            this.rows = rows;
            before = new long[rows.size() + 1];
            Arrays.setAll(before, at -> at == 0 ? 0 : before[at - 1] + rows.get(at - 1).count);
        }

        /** Returns the sums, if every row is in a group with its sum below it, or every row in one with its sum above. */
        static List<Held> closedBySums(List<Held> rows, int levels) {
            List<Held> reversed = new ArrayList<>(rows);
            Collections.reverse(reversed);
            return Stream.of(rows, reversed)
                    .map(Groups::new)
                    .filter(groups -> groups.cover(0, rows.size(), levels) && groups.isNoCoincidence())
                    .findFirst()
                    .map(groups -> groups.sums)
                    .orElse(List.of());
        }

        /** Equal counts pair off as groups of one row, and any multiple of them closes a group, so they prove little. */
        private boolean isNoCoincidence() {
            long differentSums = sums.stream().mapToLong(Held::count).distinct().count();
            return addedUp > 0
                    && rows.size() > 3
                    && 4 * (addedUp + differentSums) > sums.size()
                    && (addedUp > 1
                            || (differentSums == sums.size()
                                    && rows.stream()
                                                    .mapToLong(Held::count)
                                                    .distinct()
                                                    .count()
                                            > 2));
        }

        private boolean cover(int from, int to, int levels) {
            for (int sum = to - 1; levels > 0 && sum >= from; ) {
                int first = Arrays.binarySearch(before, from, sum, before[sum] - levels * rows.get(sum).count);
                if (first < 0 || !cover(first, sum, levels - 1)) {
                    return false;
                }
                addedUp += sum - first > levels ? 1 : 0;
                sums.add(rows.get(sum));
                sum = first - 1;
            }
            return true;
        }
    }
}
