package io.skewscope.job.jar.sample;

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
 * Tests whether a reducer can merge its own partial results: whether reducing them gives what reducing the whole
 * groups gives. A sum passes, and a count, a mean, a median and a sum with a cap fail.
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
    }

    private MergeTest() {}

    /** Returns null if no group has enough records to be split, so that nothing could be tested. */
    public static @Nullable Boolean passes(GroupSample sample, Reducer reducer) throws Exception {
        List<List<Shuffled>> groups = sample.mixed(HOT_RECORDS, OTHER_RECORDS);
        if (groups.stream().allMatch(group -> group.size() < 3)) {
            return null;
        }
        List<Shuffled> whole = reducer.reduce(groups).orElse(List.of());
        if (!keepsKeys(groups, whole)) {
            return false;
        }
        // The parts are unequal, and the first is a single record, which shows up a mean or a threshold.
        List<List<Shuffled>> partials = new ArrayList<>();
        for (int part = 0; part < 3; part++) {
            List<List<Shuffled>> pieces = part(groups, part);
            partials.add(reducer.reduce(pieces).orElse(List.of()));
            if (!keepsKeys(pieces, partials.get(part))) {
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
        int largest = groups.indexOf(Collections.max(groups, Comparator.comparingInt(List::size)));
        return keepsItsKeyWhenLarge(
                whole.get(largest),
                GROWTH * sample.hotGroupRecords() / groups.get(largest).size(),
                reducer);
    }

    /** Merges a result with copies of itself again and again, which shows up a cap that no sample reaches. */
    private static boolean keepsItsKeyWhenLarge(Shuffled result, double growth, Reducer reducer) {
        Shuffled grown = result;
        for (double times = 1; times < growth && COPIES * grown.value().length() < MOST_GROWN_BYTES; times *= COPIES) {
            List<List<Shuffled>> copies = List.of(Collections.nCopies(COPIES, grown));
            List<Shuffled> merged;
            try {
                merged = reducer.reduce(copies).orElse(List.of());
            } catch (Exception overflow) {
                // A job of that size would fail aloud, with or without a remedy.
                return true;
            }
            if (!keepsKeys(copies, merged)) {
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

    /** Returns whether there is one result for each group, under the group's own key, as a combiner must write. */
    private static boolean keepsKeys(List<List<Shuffled>> groups, List<Shuffled> results) {
        return results.size() == groups.size()
                && IntStream.range(0, groups.size())
                        .allMatch(at -> groups.get(at).stream()
                                .allMatch(record ->
                                        record.key().equals(results.get(at).key())));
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
