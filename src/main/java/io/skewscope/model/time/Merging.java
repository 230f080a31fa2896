package io.skewscope.model.time;

import java.util.Arrays;
import java.util.BitSet;

/**
 * How adaptive execution merges neighbouring partitions into tasks, with its sizes given as loads. The rules are those
 * of Spark's ShufflePartitionsUtil.
 *
 * @param fillsSlots whether a task is kept below the advisory size so that every slot gets one
 */
public record Merging(double leastLoad, double advisoryLoad, boolean fillsSlots) {
    double target(double totalLoad, int slots) {
        return Math.max(leastLoad, Math.min(advisoryLoad, fillsSlots ? totalLoad / slots : totalLoad));
    }

    /** Returns the partitions with which a task starts. */
    public BitSet starts(double[] loads, int slots) {
        double target = target(Arrays.stream(loads).sum(), slots);
        BitSet starts = new BitSet();
        int start = 0;
        double previous = 0;
        double own = 0;
        for (int at = 0; at < loads.length; at++) {
            boolean isFull = at > start && own + loads[at] > target;
            // A task below the least size joins the smaller of its neighbours.
            if (isFull && (own >= leastLoad || (previous > 0 && previous < loads[at]))) {
                starts.set(start, own >= leastLoad);
                previous = own >= leastLoad ? own : previous + own;
                start = at;
                own = 0;
            }
            own += loads[at];
        }
        starts.set(start, own >= leastLoad || previous == 0);
        return starts;
    }

    /** Returns the rule for loads that each stand for so many times as much. */
    Merging grown(double factor) {
        return new Merging(leastLoad / factor, advisoryLoad / factor, fillsSlots);
    }
}
