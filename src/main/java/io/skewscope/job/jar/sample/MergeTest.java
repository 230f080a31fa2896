package io.skewscope.job.jar.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether a reducer can merge its own partial results: whether reducing them gives what reducing the whole
 * groups gives. A sum passes, and a count, a mean and a median fail.
 */
public final class MergeTest {
    private static final int HOT_RECORDS = 2000;
    private static final int OTHER_RECORDS = 2000;
    private static final int MOST_GROUPS = 200;

    /** Runs the reducer on groups. The result is empty if its output is not of the types that it reads. */
    public interface Reducer {
        Optional<List<Shuffled>> reduce(List<List<Shuffled>> groups) throws Exception;
    }

    private MergeTest() {}

    /** Returns null if no group has enough records to be split, so that nothing could be tested. */
    public static @Nullable Boolean passes(GroupSample sample, Reducer reducer) throws Exception {
        List<List<Shuffled>> groups = sample.regrouped(Stream.concat(
                        Stream.of(sample.hot(Math.min(HOT_RECORDS, sample.hotRecords()))),
                        sample.typical(OTHER_RECORDS).stream()
                                .limit(MOST_GROUPS)
                                .map(group -> group.subList(0, Math.min(HOT_RECORDS, group.size()))))
                .flatMap(List::stream)
                .toList());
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
            if (!whole.equals(reducer.reduce(sample.regrouped(
                            again.stream().flatMap(List::stream).toList()))
                    .orElse(List.of()))) {
                return false;
            }
        }
        return true;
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
