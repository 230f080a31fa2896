package io.skewscope.job.jar.sample;
import java.util.HashMap;
import io.skewscope.model.time.Merging;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.proof.RowText;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.Map;
import io.skewscope.key.Key;
import static java.util.Objects.requireNonNull;

import io.skewscope.job.proof.RowMatcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Finds what merges a reducer's partial results into what it gives for whole groups. For a sum or a maximum that is the
 * reducer itself, and for a count a sum. Records that are passed on need no merge. A mean, a median and a sum with a cap
 * have none.
 */
public final class MergeTest {
    private static final int HOT_RECORDS = 2000;
    private static final int OTHER_RECORDS = 2000;

    /** A result is grown by merging so many copies of it, until it stands for this many times the hot group. */
    private static final int COPIES = 30;

    private static final double GROWTH = 10_000;
    private static final int MOST_GROWN_BYTES = 1 << 20;

    /** Runs the reducer on groups. The result is empty if its output is not of the types that it reads. */
    public interface Reducer {
        Optional<List<Shuffled>> reduce(List<List<Shuffled>> groups) throws Exception;

        /** Spells a record by {@code RowText}. */
        String spell(Shuffled record) throws IOException;

        /** Returns the records of all the files that the reducer writes, spelled by {@code RowText}. */
        List<String> written(List<List<Shuffled>> groups) throws Exception;

        /** Returns the number that it writes for each key. The result is empty if it writes anything else. */
        Optional<Map<Key, Double>> numbers(List<List<Shuffled>> groups) throws Exception;
    }

    private MergeTest() {}

    /** Returns null if no group has enough records to be split, so that nothing could be tested. */
    public static Operation.@Nullable Merging of(GroupSample sample, Reducer reducer) throws Exception {
        List<List<Shuffled>> groups = sample.mixed(HOT_RECORDS, OTHER_RECORDS);
        if (groups.stream().allMatch(group -> group.size() < 3)) {
            return null;
        }
        // A cap on a group's records shows only in a large group.
        List<List<Shuffled>> large = List.of(sample.hot(sample.hotRecords() / 2));
        if (holds(() -> needsNoMerge(groups, reducer) && needsNoMerge(large, reducer))) {
            return Operation.Merging.NOT_NEEDED;
        }
        if (holds(() -> mergesItself(groups, sample, reducer))) {
            return keepsItsKeyWhenLarge(sample, reducer)
                    ? Operation.Merging.BY_THE_REDUCER
                    : Operation.Merging.IMPOSSIBLE;
        }
        return holds(() -> addsUp(groups, reducer) && addsUp(large, reducer))
                ? Operation.Merging.BY_A_SUM
                : Operation.Merging.IMPOSSIBLE;
    }

    /** A reducer that fails on a part of a group, or on its own results, does not pass. */
    private static boolean holds(Callable<Boolean> test) throws Exception {
        try {
            return test.call();
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private static boolean needsNoMerge(List<List<Shuffled>> groups, Reducer reducer) throws Exception {
        List<String> together = new ArrayList<>();
        for (List<List<Shuffled>> piece : piecesOfDoubled(groups)) {
            together.addAll(reducer.written(piece));
        }
        return !together.isEmpty() && RowMatcher.areSame(reducer.written(doubled(groups)), together);
    }

    private static boolean addsUp(List<List<Shuffled>> groups, Reducer reducer) throws Exception {
        Map<Key, Double> whole = reducer.numbers(doubled(groups)).orElse(Map.of());
        if (whole.size() != groups.size()) {
            return false;
        }
        Map<Key, Double> sums = new HashMap<>();
        for (List<List<Shuffled>> piece : piecesOfDoubled(groups)) {
            reducer.numbers(piece).orElse(Map.of()).forEach((key, number) -> sums.merge(key, number, Double::sum));
        }
        return sums.keySet().equals(whole.keySet())
                && sums.entrySet().stream()
                        .allMatch(sum -> RowText.areAlike(sum.getValue(), requireNonNull(whole.get(sum.getKey()))));
    }

    /** Has each record twice, which shows up a reducer that drops repeats even where the sample has none. */
    private static List<List<Shuffled>> doubled(List<List<Shuffled>> groups) {
        return groups.stream()
                .map(group -> group.stream().flatMap(record -> Stream.of(record, record)).toList())
                .toList();
    }

    private static List<List<List<Shuffled>>> piecesOfDoubled(List<List<Shuffled>> groups) {
        return List.of(part(groups, 0), part(groups, 1), part(groups, 2), groups);
    }

    private static boolean mergesItself(List<List<Shuffled>> groups, GroupSample sample, Reducer reducer) throws Exception {
        List<Shuffled> whole = reducer.reduce(groups).orElse(List.of());
        if (!keepsKeys(groups, whole, sample)) {
            return false;
        }
        // The parts are unequal, and the first is a single record, which shows up a mean or a threshold.
        List<List<Shuffled>> partials = new ArrayList<>();
        for (int part = 0; part < 3; part++) {
            List<List<Shuffled>> pieces = part(groups, part);
            partials.add(reducer.reduce(pieces).orElse(List.of()));
            if (!keepsKeys(pieces, partials.get(part), sample)) {
                return false;
            }
        }
        // Hadoop may run a combiner on some of a key's records and not on others.
        List<List<Shuffled>> mixed = new ArrayList<>(part(groups, 1));
        mixed.addAll(List.of(partials.get(2), partials.get(0)));
        for (List<List<Shuffled>> again : List.of(partials, mixed)) {
            List<Shuffled> merged = reducer.reduce(sample.regrouped(
                            again.stream().flatMap(List::stream).toList()))
                    .orElse(List.of());
            if (!RowMatcher.areSame(spelled(whole, reducer), spelled(merged, reducer))) {
                return false;
            }
        }
        return true;
    }

    /** Merges a result with copies of itself again and again, which shows up a cap that no sample reaches. */
    private static boolean keepsItsKeyWhenLarge(GroupSample sample, Reducer reducer) throws Exception {
        List<Shuffled> hot = sample.hot(Math.min(HOT_RECORDS, sample.hotRecords()));
        double growth = GROWTH * sample.hotGroupRecords() / hot.size();
        Shuffled grown = reducer.reduce(List.of(hot)).orElseThrow().get(0);
        for (double times = 1; times < growth && COPIES * grown.value().length() < MOST_GROWN_BYTES; times *= COPIES) {
            List<List<Shuffled>> copies = List.of(Collections.nCopies(COPIES, grown));
            List<Shuffled> merged;
            try {
                merged = reducer.reduce(copies).orElse(List.of());
            } catch (Exception overflow) {
                // A job of that size would fail aloud, with or without a remedy.
                return true;
            }
            if (!keepsKeys(copies, merged, sample)) {
                return false;
            }
            grown = merged.get(0);
        }
        return true;
    }

    private static List<String> spelled(List<Shuffled> records, Reducer reducer) {
        return records.stream()
                .map(record -> Failable.get(() -> reducer.spell(record)))
                .toList();
    }

    /** Returns whether there is one result for each group, under a key of that group. */
    private static boolean keepsKeys(List<List<Shuffled>> groups, List<Shuffled> results, GroupSample sample) {
        return results.size() == groups.size()
                && IntStream.range(0, groups.size())
                        .allMatch(at -> sample.areTogether(groups.get(at).get(0), results.get(at)));
    }

    private static List<List<Shuffled>> part(List<List<Shuffled>> groups, int part) {
        return groups.stream()
                .map(group -> {
                    int[] cuts = {0, 1, 1 + group.size() / 3, group.size()};
                    return group.subList(cuts[part], cuts[part + 1]);
                })
                .filter(piece -> !piece.isEmpty())
                .toList();
    }
}
