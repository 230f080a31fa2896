package io.skewscope.input.request;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a column that may say how many records each row stands for, as in the export of a GROUP BY. Taken for single
 * records, such rows would make any data look balanced.
 *
 * @param names the file's own columns
 * @param sample some rows as text, if the format has them
 * @param isWhole whether the column at an index may hold whole numbers
 */
public record CountColumn(List<String> names, List<List<String>> sample, IntPredicate isWhole) {
    /** What is known of the key, which decides how much evidence a column needs. */
    public enum Keys {
        /** Each key is in one row. */
        UNIQUE,
        REPEATED,
        /** The file is a join's other side, which often has each key once with numbers beside it. */
        LOOKED_UP;

        public static Keys of(long records, long distinctKeys) {
            return records > 1 && records == distinctKeys ? UNIQUE : REPEATED;
        }
    }

    /** A table with more columns than this beside its key holds records, whose "total" is an amount of money. */
    private static final int MOST_AGGREGATES = 4;

    private static final int MOST_GROUPED_COLUMNS = 8;
    private static final int MOST_COLUMNS = 50;
    private static final Pattern ENGINES = Pattern.compile("(?i)(.*\\.)?(count(\\(.*\\)|_star\\(\\))?|cnt)");
    private static final Pattern PEOPLES = Pattern.compile(
            "(?i)(.*[._ ])?(counts?|cnt|n|num|number|records|rows|freq|frequency|occurrences|total|hits)|(num|n|count|cnt|total)[_ ].*|sum\\(.*\\)|_c\\d+");
    private static final Pattern AMOUNT = Pattern.compile("(?i).*(total|sum|num).*");
    private static final Pattern OTHER_AGGREGATE = Pattern.compile("(?i)(avg|mean|min|max)[_ (].*");
    private static final Pattern NO_AMOUNT =
            Pattern.compile("(?i)(.*[._ ])?(id|key|code|zip|year|day|date|time|ts|timestamp|index|seq)");

    /** An export of counts has few columns. */
    public boolean isPossible() {
        return names.size() <= MOST_COLUMNS;
    }

    /** Returns the guess that each row is one record, once for each column besides the selected ones that says otherwise. */
    public Stream<Guess> beside(List<String> selected, Keys keys, String inputName) {
        Columns columns = new Columns(names);
        Set<Integer> taken =
                selected.stream().map(columns::indexOf).filter(at -> at >= 0).collect(Collectors.toSet());
        boolean isNarrow = keys != Keys.LOOKED_UP && names.size() <= taken.size() + MOST_AGGREGATES;
        boolean isGrouped = keys == Keys.UNIQUE && !selected.stream().allMatch("id"::equalsIgnoreCase);
        long aggregates =
                names.stream().filter(OTHER_AGGREGATE.asMatchPredicate()).count();
        return Stream.<IntPredicate>of(
                        at -> isLast(at)
                                && is(ENGINES, at)
                                && (names.size() <= MOST_GROUPED_COLUMNS
                                        || names.get(at).contains("(")),
                        at -> isNarrow && isLast(at) && is(PEOPLES, at) && !is(AMOUNT, at) && hasCombinationsBefore(at),
                        at -> isNarrow && isGrouped && (is(ENGINES, at) || is(PEOPLES, at)),
                        at -> isGrouped
                                && names.size() == taken.size() + 1 + aggregates
                                && !is(OTHER_AGGREGATE, at)
                                && !is(NO_AMOUNT, at))
                .flatMap(evidence -> IntStream.range(0, names.size())
                        .filter(at -> !taken.contains(at) && evidence.test(at) && isWhole.test(at))
                        .boxed())
                .distinct()
                .map(at -> guess(
                        columns.selectors().get(at).replaceFirst("^#(?=" + Pattern.quote(names.get(at)) + "$)", ""),
                        inputName));
    }

    private static Guess guess(String column, String inputName) {
        return new Guess(
                Message.of("Each row is one record; %s %s gives the same verdict.", Setting.COUNT, Shell.word(column)),
                Setting.COUNT.to(column),
                Message.of(
                        "%s: the column %s looks like counts, and the result depends on it. Pass %s %s if each row stands for that many records, or %3$s none if a row is one record.",
                        inputName, Printable.quoted(column), Setting.COUNT, Shell.word(column)),
                Guess.ALL_RECORDS);
    }

    private boolean is(Pattern name, int at) {
        return name.matcher(names.get(at)).matches();
    }

    private boolean isLast(int at) {
        return at == names.size() - 1;
    }

    /** Returns whether each of the first columns repeats its values, while no two rows have the same in all of them. */
    private boolean hasCombinationsBefore(int columns) {
        return sample.isEmpty()
                || (distinct(0, columns) == sample.size()
                        && IntStream.range(0, columns).allMatch(at -> distinct(at, at + 1) < sample.size()));
    }

    private long distinct(int from, int to) {
        return sample.stream()
                .map(row -> row.stream().limit(to).skip(from).toList())
                .distinct()
                .count();
    }
}
