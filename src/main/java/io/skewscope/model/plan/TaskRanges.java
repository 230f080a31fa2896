package io.skewscope.model.plan;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds which hash partitions each task of a stage read, by adding up the partitions' records until they equal the
 * task's. Tasks read ascending ranges. A split partition is several tasks, each with a piece of one side and all of the
 * other.
 */
public final class TaskRanges {
    private final long[][] partitions;
    private final long[][] tasks;
    private final int[] first;
    private final int[] last;
    private final int[] firstTaskOf;
    private int matched;
    private int next;

    /** The arrays hold each side's records, indexed by side and then by partition or task. */
    private TaskRanges(long[][] partitions, long[][] tasks) {
        this.partitions = partitions;
        this.tasks = tasks;
        first = new int[tasks[0].length];
        last = new int[tasks[0].length];
        firstTaskOf = new int[partitions[0].length];
    }

    public static TaskRanges match(long[][] partitions, long[][] tasks) {
        TaskRanges ranges = new TaskRanges(partitions, tasks);
        boolean fits = true;
        while (fits && ranges.matched < ranges.first.length) {
            fits = ranges.merged() || ranges.split();
        }
        // Empty partitions at the end hold no key, so it does not matter which task gets them.
        int end = ranges.skipEmpty(ranges.next);
        if (fits && ranges.matched > 0) {
            Arrays.fill(ranges.firstTaskOf, ranges.next, end, ranges.matched - 1);
            ranges.last[ranges.matched - 1] =
                    ranges.firstOf(ranges.matched - 1) < ranges.matched - 1 ? ranges.next - 1 : Math.max(0, end - 1);
            ranges.matched -= end < ranges.firstTaskOf.length ? 1 : 0;
        }
        return ranges;
    }

    /** Returns the ranges for a stage in which each task read its own partition. */
    public static TaskRanges oneEach(int count) {
        TaskRanges ranges = new TaskRanges(new long[1][count], new long[1][count]);
        IntStream.range(0, count).forEach(partition -> ranges.take(1, partition, partition + 1));
        return ranges;
    }

    private boolean merged() {
        long[] left = Arrays.stream(tasks).mapToLong(side -> side[matched]).toArray();
        int end = next;
        for (; end < firstTaskOf.length && Arrays.stream(left).anyMatch(records -> records > 0); end++) {
            for (int side = 0; side < left.length; side++) {
                left[side] -= partitions[side][end];
            }
            if (Arrays.stream(left).anyMatch(records -> records < 0)) {
                return false;
            }
        }
        return Arrays.stream(left).allMatch(records -> records == 0) && take(1, next, end);
    }

    /**
     * Tries to match the next tasks to one split partition. With the sides in a and b pieces there are a x b tasks,
     * which read the first side b times and the second a times.
     */
    private boolean split() {
        int partition = skipEmpty(next);
        long[] sums = new long[tasks.length];
        for (int count = 1; partition < firstTaskOf.length && matched + count <= first.length; count++) {
            long times = 1;
            for (int side = 0; side < sums.length; side++) {
                long whole = partitions[side][partition];
                if (tasks[side][matched + count - 1] > whole) {
                    return false;
                }
                sums[side] += tasks[side][matched + count - 1];
                times *= whole == 0 ? 1 : sums[side] % whole == 0 ? sums[side] / whole : 0;
            }
            // If one side is unknown or empty, only the other side's sum can confirm the split.
            boolean oneSided = Arrays.stream(partitions)
                            .filter(side -> side[partition] > 0)
                            .count()
                    == 1;
            if (count > 1 && times == (oneSided ? 1 : count)) {
                if (matched > 0 && firstOf(matched - 1) == matched - 1) {
                    last[matched - 1] = partition - 1;
                }
                return take(count, partition, partition + 1);
            }
        }
        return false;
    }

    private int skipEmpty(int from) {
        return IntStream.range(from, firstTaskOf.length)
                .filter(partition -> Arrays.stream(partitions).anyMatch(side -> side[partition] > 0))
                .findFirst()
                .orElse(firstTaskOf.length);
    }

    private boolean take(int count, int from, int to) {
        Arrays.fill(firstTaskOf, from, to, matched);
        Arrays.fill(first, matched, matched + count, Math.min(from, firstTaskOf.length - 1));
        Arrays.fill(last, matched, matched + count, Math.max(first[matched], to - 1));
        matched += count;
        next = to;
        return true;
    }

    /** Returns how many tasks, from the first on, were matched to partitions. */
    public int matched() {
        return matched;
    }

    /** Returns the first and the last partition that the task read. */
    public List<Integer> partitionsOf(int task) {
        return List.of(first[task], last[task]);
    }

    public int firstTaskOf(int partition) {
        return firstTaskOf[partition];
    }

    /** Returns the first task of the same split partition, or the task itself if it is not a later piece of one. */
    public int firstOf(int task) {
        return Math.min(task, firstTaskOf[first[task]]);
    }
}
