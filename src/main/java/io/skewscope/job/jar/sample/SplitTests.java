package io.skewscope.job.jar.sample;

import static java.util.Objects.requireNonNull;

import io.skewscope.job.proof.RowMatcher;
import io.skewscope.job.proof.RowText;
import io.skewscope.key.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tests whether a reducer gives its whole result when its groups are split or thinned, with no second pass of its own. */
record SplitTests(MergeTest.Reducer reducer) {
    static final int PARTS = 3;

    /** Dropping repeats is worth it only if a value comes about this often in a map. */
    private static final int REPEATS = 10;

    /** The parts are unequal, and the first is a single record, which shows up a mean or a threshold. */
    private static List<Shuffled> partOf(List<Shuffled> group, int part) {
        int[] cuts = {0, 1, 1 + group.size() / 3, group.size()};
        return group.isEmpty() ? group : group.subList(cuts[part], cuts[part + 1]);
    }

    static List<List<Shuffled>> part(List<List<Shuffled>> groups, int part) {
        return changed(groups, group -> partOf(group, part));
    }

    private static List<List<Shuffled>> changed(List<List<Shuffled>> groups, UnaryOperator<List<Shuffled>> change) {
        return groups.stream().map(change).filter(group -> !group.isEmpty()).toList();
    }

    /** Gives each record as often as the function says, and keeps their order. */
    private static List<Shuffled> repeated(List<Shuffled> group, ToIntFunction<Shuffled> times) {
        return group.stream()
                .flatMap(record -> Collections.nCopies(times.applyAsInt(record), record).stream())
                .toList();
    }

    /**
     * Returns the groups whole and in parts, each with all of the copied records. That makes every other record twice,
     * which shows up a reducer that drops repeats even where the sample has none.
     */
    private static List<List<List<Shuffled>>> pieces(List<List<Shuffled>> groups, Predicate<Shuffled> isCopied) {
        List<List<List<Shuffled>>> pieces = new ArrayList<>(List.of(groups));
        IntStream.range(0, PARTS)
                .forEach(part -> pieces.add(changed(groups, group -> {
                    Set<Shuffled> dealt = Collections.newSetFromMap(new IdentityHashMap<>());
                    dealt.addAll(partOf(group.stream().filter(isCopied.negate()).toList(), part));
                    return group.stream().filter(isCopied.or(dealt::contains)).toList();
                })));
        return pieces;
    }

    boolean needsNoMerge(List<List<Shuffled>> groups) throws Exception {
        return needsNoMerge(groups, record -> false);
    }

    private boolean needsNoMerge(List<List<Shuffled>> groups, Predicate<Shuffled> isCopied) throws Exception {
        List<String> whole =
                reducer.written(changed(groups, group -> repeated(group, record -> isCopied.test(record) ? 1 : 2)));
        List<String> together = new ArrayList<>();
        for (List<List<Shuffled>> piece : pieces(groups, isCopied)) {
            together.addAll(reducer.written(piece));
        }
        return !whole.isEmpty() && RowMatcher.areSame(whole, together);
    }

    /** A piece may get nothing but copies, and must then write nothing. An outer join that keeps them would. */
    boolean joins(List<List<Shuffled>> groups, Predicate<Shuffled> isCopied) throws Exception {
        return reducer.written(changed(
                                groups, group -> group.stream().filter(isCopied).toList()))
                        .isEmpty()
                && needsNoMerge(groups, isCopied);
    }

    boolean addsUp(List<List<Shuffled>> groups) throws Exception {
        Map<Key, Double> whole = reducer.numbers(changed(groups, group -> repeated(group, record -> 2)))
                .orElse(Map.of());
        if (whole.size() != groups.size()) {
            return false;
        }
        Map<Key, Double> sums = new HashMap<>();
        for (List<List<Shuffled>> piece : pieces(groups, record -> false)) {
            reducer.numbers(piece).orElse(Map.of()).forEach((key, number) -> sums.merge(key, number, Double::sum));
        }
        return sums.keySet().equals(whole.keySet())
                && sums.entrySet().stream()
                        .allMatch(sum -> RowText.areAlike(sum.getValue(), requireNonNull(whole.get(sum.getKey()))));
    }

    static boolean repeatsValues(List<Shuffled> group) {
        return REPEATS * group.stream().distinct().count() <= group.size();
    }

    /** Dropping repeats may leave a median as it is by chance, so one value is also made to outnumber the rest. */
    boolean ignoresRepeats(List<List<Shuffled>> groups) throws Exception {
        List<String> whole = reducer.written(groups);
        List<UnaryOperator<List<Shuffled>>> changes = List.of(
                group -> group.stream().distinct().toList(), group -> outnumbered(group, group.get(group.size() - 1)));
        for (UnaryOperator<List<Shuffled>> change : changes) {
            if (!RowMatcher.areSame(whole, reducer.written(changed(groups, change)))) {
                return false;
            }
        }
        return !whole.isEmpty();
    }

    private static List<Shuffled> outnumbered(List<Shuffled> group, Shuffled by) {
        return Stream.concat(group.stream(), Collections.nCopies(group.size(), by).stream())
                .toList();
    }
}
