package io.skewscope.job.jar.sample;

import io.skewscope.engine.remedy.ReducerState;
import io.skewscope.job.proof.RowMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Tests whether a reducer carries state from group to group: whether one task writes what two tasks write that share
 * its groups. If it does not, the job's result depends on the number of reducers and on where each key goes.
 */
public final class StateTest {
    private static final int HOT_RECORDS = 200;
    private static final int OTHER_RECORDS = 3000;

    /** The job's own code. Each call is a task of its own, with fresh static fields. */
    public interface Tasks {
        /** Returns all that a task writes for the groups, spelled by {@code RowText}. */
        List<String> written(List<List<Shuffled>> groups) throws Exception;

        /** Returns whether a task writes nothing until its input has ended, and then more than its last groups give. */
        boolean holdsBack(List<List<Shuffled>> groups) throws Exception;

        /**
         * Returns a function whose value is the same for the records that the job's partitioner keeps together at any
         * count. It is empty if that is only a hash of the whole key.
         */
        Optional<ToIntFunction<Shuffled>> buckets() throws Exception;
    }

    private StateTest() {}

    /**
     * Tries a few whole groups, and then single records of many groups. Only the latter show up a limit, such as the
     * first hundred, where groups are large.
     */
    public static ReducerState of(GroupSample sample, Tasks tasks) throws Exception {
        ReducerState ofWholeGroups = of(sample.mixed(HOT_RECORDS, OTHER_RECORDS), tasks);
        try {
            ReducerState ofManyGroups =
                    ofWholeGroups == ReducerState.ACROSS_KEYS ? ofWholeGroups : of(sample.scattered(), tasks);
            return Collections.max(List.of(ofWholeGroups, ofManyGroups));
        } catch (Exception needsWholeGroups) {
            return ofWholeGroups;
        }
    }

    private static ReducerState of(List<List<Shuffled>> groups, Tasks tasks) throws Exception {
        if (groups.size() < 2) {
            return ReducerState.UNKNOWN;
        }
        List<String> whole = tasks.written(groups);
        List<String> shared =
                inTwoTasks(groups, IntStream.range(0, groups.size()).toArray(), tasks);
        if (RowMatcher.areSame(whole, shared)) {
            return whole.isEmpty()
                    ? ReducerState.UNKNOWN
                    : tasks.holdsBack(groups) ? ReducerState.ACROSS_KEYS : ReducerState.NONE;
        }
        // Of an output that varies by itself, as with a timestamp, only the number of records says anything.
        boolean varies = !RowMatcher.areSame(whole, tasks.written(groups));
        if (varies && whole.size() == shared.size()) {
            return tasks.holdsBack(groups) ? ReducerState.ACROSS_KEYS : ReducerState.UNKNOWN;
        }
        int[] buckets = tasks.buckets().map(bucket -> numbered(groups, bucket)).orElse(new int[0]);
        return Arrays.stream(buckets).anyMatch(number -> number > 0)
                        && RowMatcher.areSame(whole, inTwoTasks(groups, buckets, tasks))
                        && !tasks.holdsBack(groups)
                ? ReducerState.WITHIN_BUCKETS
                : ReducerState.ACROSS_KEYS;
    }

    /** Numbers the groups' buckets from 0, in the order in which they first come. */
    private static int[] numbered(List<List<Shuffled>> groups, ToIntFunction<Shuffled> bucket) {
        Map<Integer, Integer> numbers = new HashMap<>();
        return groups.stream()
                .mapToInt(group -> numbers.computeIfAbsent(bucket.applyAsInt(group.get(0)), any -> numbers.size()))
                .toArray();
    }

    /** Gives one task the groups whose numbers are even, and another the rest. */
    private static List<String> inTwoTasks(List<List<Shuffled>> groups, int[] numbers, Tasks tasks) throws Exception {
        List<String> written = new ArrayList<>();
        for (int task : List.of(0, 1)) {
            written.addAll(tasks.written(IntStream.range(0, groups.size())
                    .filter(at -> numbers[at] % 2 == task)
                    .mapToObj(groups::get)
                    .toList()));
        }
        return written;
    }
}
