package io.skewscope.job.jar.sample;

import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.proof.RowMatcher;
import io.skewscope.key.Key;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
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

        /** Returns whether two tasks that got these groups would both write a file of the same name. */
        boolean sharesAFile(List<List<Shuffled>> groups) throws Exception;

        /** Returns the number that it writes for each key. The result is empty if it writes anything else. */
        Optional<Map<Key, Double>> numbers(List<List<Shuffled>> groups) throws Exception;
    }

    private MergeTest() {}

    /**
     * Returns null if no group has enough records to be split, so that nothing could be tested.
     *
     * @param mappers the mapper of each map, for a job that has several
     */
    public static Operation.@Nullable Sampled of(GroupSample sample, Reducer reducer, Map<Integer, String> mappers)
            throws Exception {
        List<List<Shuffled>> groups = sample.mixed(HOT_RECORDS, OTHER_RECORDS);
        if (groups.stream().allMatch(group -> group.size() < 3)) {
            return null;
        }
        SplitTests splits = new SplitTests(reducer);
        // A cap on a group's records shows only in a large group.
        List<List<Shuffled>> large = List.of(sample.hot(sample.hotRecords() / 2));
        if (holds(() -> splits.needsNoMerge(groups) && splits.needsNoMerge(large))) {
            return withoutMerge(null, groups, reducer);
        }
        if (holds(() -> mergesItself(groups, sample, reducer))) {
            return Operation.Sampled.of(
                    keepsItsKeyWhenLarge(sample, reducer)
                            ? Operation.Merging.BY_THE_REDUCER
                            : Operation.Merging.IMPOSSIBLE);
        }
        if (holds(() -> splits.addsUp(groups) && splits.addsUp(large))) {
            return Operation.Sampled.of(Operation.Merging.BY_A_SUM);
        }
        String side = smallSide(sample, mappers);
        Predicate<Shuffled> isCopied = record -> Objects.equals(side, mappers.get(record.map()));
        if (side != null && holds(() -> splits.joins(groups, isCopied) && splits.joins(large, isCopied))) {
            return withoutMerge(side, groups, reducer);
        }
        return Operation.Sampled.of(
                holds(() -> SplitTests.repeatsValues(large.get(0))
                                && splits.ignoresRepeats(groups)
                                && splits.ignoresRepeats(large))
                        ? Operation.Merging.DROPPING_REPEATS
                        : Operation.Merging.IMPOSSIBLE);
    }

    private static Operation.Sampled withoutMerge(
            @Nullable String copiedMapper, List<List<Shuffled>> groups, Reducer reducer) throws Exception {
        return reducer.sharesAFile(groups)
                ? Operation.Sampled.of(Operation.Merging.SAME_FILE_NAME)
                : new Operation.Sampled(Operation.Merging.NOT_NEEDED, copiedMapper);
    }

    /** A reducer that fails on a part of a group, or on its own results, does not pass. */
    private static boolean holds(Callable<Boolean> test) throws Exception {
        try {
            return test.call();
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    /** Returns the one of two mappers that has fewer of the hot group's records, or null unless there are two. */
    private static @Nullable String smallSide(GroupSample sample, Map<Integer, String> mappers) {
        List<String> sides = mappers.values().stream().distinct().sorted().toList();
        List<String> ofHot = sample.hot(sample.hotRecords()).stream()
                .map(record -> mappers.getOrDefault(record.map(), ""))
                .toList();
        return sides.size() == 2
                ? Collections.min(sides, Comparator.comparingInt(side -> Collections.frequency(ofHot, side)))
                : null;
    }

    private static boolean mergesItself(List<List<Shuffled>> groups, GroupSample sample, Reducer reducer)
            throws Exception {
        List<Shuffled> whole = reducer.reduce(groups).orElse(List.of());
        if (!keepsKeys(groups, whole, sample)) {
            return false;
        }

        List<List<Shuffled>> partials = new ArrayList<>();
        for (int part = 0; part < SplitTests.PARTS; part++) {
            List<List<Shuffled>> pieces = SplitTests.part(groups, part);
            partials.add(reducer.reduce(pieces).orElse(List.of()));
            if (!keepsKeys(pieces, partials.get(part), sample)) {
                return false;
            }
        }
        // Hadoop may run a combiner on some of a key's records and not on others.
        List<List<Shuffled>> mixed = new ArrayList<>(SplitTests.part(groups, 1));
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
}
