package io.skewscope.input.request;

import io.skewscope.base.text.TypedNumbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A column that the user did not select, and that seems to say how many records each row stands for, as in the export
 * of a GROUP BY. Treating such rows as single records would make any data look balanced.
 *
 * @param name the column's name, as the user would pass it
 */
public record CountColumn(String name, Evidence evidence) {
    public enum Evidence {
        /** The column is the last one, and has the name that a SQL engine gives to a count. */
        ENGINES_NAME,
        /** The column is the last one and is named as counts are, and the other columns look like the keys of a GROUP BY. */
        GROUPED,
        /** The column has a name that people commonly give to counts. */
        NAME,
        /** The column is the only one besides the key and other aggregates, and holds whole numbers. */
        SHAPE
    }

    /** A table with more unselected columns than this probably holds records, whose "total" is an amount of money. */
    private static final int MOST_AGGREGATES = 4;

    private static final Pattern ENGINES = Pattern.compile("(?i)(.*\\.)?(count(\\(.*\\)|_star\\(\\))?|cnt)");
    private static final Pattern PEOPLES = Pattern.compile(
            "(?i)(.*[._ ])?(counts?|cnt|n|num|number|records|rows|freq|frequency|occurrences|total|hits)|(num|n|count|cnt|total)[_ ].*|sum\\(.*\\)|_c\\d+");
    private static final Pattern AMOUNT = Pattern.compile("(?i).*(total|sum|num).*");
    private static final Pattern OTHER_AGGREGATE = Pattern.compile("(?i)(avg|mean|min|max)[_ (].*");
    private static final Pattern NO_AMOUNT =
            Pattern.compile("(?i)(.*[._ ])?(id|key|code|zip|year|day|date|time|ts|timestamp|index|seq)");

    /**
     * Returns the likeliest count column. The sample holds some rows as text, and is empty if the columns are typed.
     */
    public static Optional<CountColumn> among(List<String> names, int[] selected, List<List<String>> sample) {
        List<CountColumn> found = new ArrayList<>();
        for (int at = 0; at < names.size(); at++) {
            String name = names.get(at);
            List<String> cells = cells(sample, at);
            if (ArrayUtils.contains(selected, at)
                    || !cells.stream().allMatch(cell -> TypedNumbers.whole(cell).isPresent())) {
                continue;
            }
            if (at == names.size() - 1 && ENGINES.matcher(name).matches()) {
                found.add(new CountColumn(name, Evidence.ENGINES_NAME));
            } else if (names.size() <= selected.length + MOST_AGGREGATES
                    && (ENGINES.matcher(name).matches() || PEOPLES.matcher(name).matches())) {
                boolean isGrouped = at == names.size() - 1
                        && !AMOUNT.matcher(name).matches()
                        && varies(cells)
                        && areCombinations(sample, at);
                found.add(new CountColumn(name, isGrouped ? Evidence.GROUPED : Evidence.NAME));
            } else if (names.size()
                            == selected.length
                                    + 1
                                    + names.stream()
                                            .filter(OTHER_AGGREGATE.asMatchPredicate())
                                            .count()
                    && !OTHER_AGGREGATE.matcher(name).matches()
                    && !NO_AMOUNT.matcher(name).matches()
                    && varies(cells)) {
                found.add(new CountColumn(name, Evidence.SHAPE));
            }
        }
        return found.stream().min(Comparator.comparing(CountColumn::evidence));
    }

    /** Returns the likeliest count column for a format that has no sample. The selection may use names or positions. */
    public static Optional<CountColumn> among(List<String> names, Selection selection) {
        return among(
                names,
                IntStream.range(0, names.size())
                        .filter(at -> selection.columns().stream()
                                .anyMatch(wanted -> Columns.isSameName(names.get(at), wanted)
                                        || Columns.position(wanted, names.size()) == at))
                        .toArray(),
                List.of());
    }

    private static List<String> cells(List<List<String>> rows, int at) {
        return rows.stream()
                .filter(row -> at < row.size() && !row.get(at).isBlank())
                .map(row -> row.get(at))
                .toList();
    }

    /** Returns whether each of the first columns repeats its values, while no two rows have the same in all of them. */
    private static boolean areCombinations(List<List<String>> rows, int columns) {
        return rows.stream()
                                .map(row -> row.subList(0, Math.min(columns, row.size())))
                                .distinct()
                                .count()
                        == rows.size()
                && IntStream.range(0, columns)
                        .allMatch(at -> Set.copyOf(cells(rows, at)).size()
                                < cells(rows, at).size());
    }

    /** Returns whether the cells are neither all the same number nor consecutive row numbers. */
    private static boolean varies(List<String> cells) {
        long[] numbers = cells.stream()
                .mapToLong(cell -> TypedNumbers.whole(cell).orElseThrow())
                .toArray();
        return IntStream.range(1, numbers.length).anyMatch(at -> numbers[at] != numbers[0])
                && IntStream.range(1, numbers.length).anyMatch(at -> numbers[at] != numbers[at - 1] + 1);
    }

    /**
     * Returns whether the column probably holds counts. If keys repeat, the rows are most likely records, and only
     * the strongest evidence outweighs that.
     */
    public boolean isLikely(long records, long distinctKeys) {
        return evidence == Evidence.ENGINES_NAME
                || evidence == Evidence.GROUPED
                || (records > 1 && records == distinctKeys);
    }
}
