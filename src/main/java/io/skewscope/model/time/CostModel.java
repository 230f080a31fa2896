package io.skewscope.model.time;

import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.LoadUnit;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns loads into times. A task takes the overhead plus its load divided by the rate, and {@code slots} tasks run at
 * once.
 */
public record CostModel(
        Rate rate,
        double overheadSeconds,
        int slots,
        TimeBasis basis,
        @Nullable Merging merging) {
    /** Creates a model in which each partition is a task. */
    public CostModel(Rate rate, double overheadSeconds, int slots, TimeBasis basis) {
        this(rate, overheadSeconds, slots, basis, null);
    }

    public CostModel with(Merging rule) {
        return new CostModel(rate, overheadSeconds, slots, basis, rule);
    }

    /** Returns the model for a job with the same keys that is so many times as large. */
    public CostModel grown(double factor) {
        return new CostModel(
                new Rate(keyCost(), rate.perSecond() / factor),
                overheadSeconds,
                slots,
                basis,
                merging == null ? null : merging.grown(factor));
    }

    /** Receives each partition as it is scheduled. */
    public interface Tasks {
        void add(double start, double seconds);
    }

    public KeyCost keyCost() {
        return rate.keyCost();
    }

    /** Returns the unit of the loads that this model turns into times. */
    public LoadUnit unit() {
        return rate.unit();
    }

    /** Returns the unit in which the imbalance is judged. */
    public LoadUnit judgedUnit() {
        return keyCost().judged().unit();
    }

    public double seconds(double load) {
        return overheadSeconds + load / rate.perSecond();
    }

    /** Runs one task for each load, in order. */
    public Timing schedule(double[] loads, Tasks tasks) {
        if (merging != null) {
            return scheduleMerged(loads, merging.starts(loads, slots), tasks);
        }
        Slots running = new Slots(slots, loads.length);
        double total = 0;
        for (double load : loads) {
            double seconds = seconds(load);
            tasks.add(running.run(seconds), seconds);
            total += load;
        }
        return new Timing(slots, running.makespan(), balancedSeconds(total), workSeconds(total, loads.length), 0.0);
    }

    /** A task reads its partitions one after the other, and the first of them bears its overhead. */
    private Timing scheduleMerged(double[] loads, BitSet starts, Tasks tasks) {
        Slots running = new Slots(slots, starts.cardinality());
        for (int from = 0, to; from < loads.length; from = to) {
            to = starts.nextSetBit(from + 1) < 0 ? loads.length : starts.nextSetBit(from + 1);
            double start = running.run(seconds(Arrays.stream(loads, from, to).sum()));
            for (int at = from; at < to; at++) {
                double seconds = (at == from ? overheadSeconds : 0) + loads[at] / rate.perSecond();
                tasks.add(start, seconds);
                start += seconds;
            }
        }
        double total = Arrays.stream(loads).sum();
        return new Timing(
                slots, running.makespan(), balancedSeconds(total), workSeconds(total, starts.cardinality()), 0.0);
    }

    /** Returns about how many tasks that many even partitions become. */
    private int tasksOf(double totalLoad, int partitions) {
        return merging == null || totalLoad == 0
                ? partitions
                : (int) Math.max(1, Math.min(partitions, totalLoad / merging.target(totalLoad, slots)));
    }

    /** Returns the makespan of one task for each load, if the overhead and the work took so many times as long. */
    public double makespanSeconds(double[] loads, double overheadFactor, double workFactor) {
        Rate slower = new Rate(keyCost(), rate.perSecond() / workFactor);
        return new CostModel(slower, overheadSeconds * overheadFactor, slots, basis, merging)
                .schedule(loads, (start, seconds) -> {})
                .makespanSeconds();
    }

    /** Returns the makespan if the load were spread evenly over one task for each slot. */
    public double balancedSeconds(double totalLoad) {
        return seconds(totalLoad / slots);
    }

    /** Returns the makespan if the load were spread evenly over the given number of tasks. */
    public double evenSeconds(double totalLoad, int partitions) {
        int tasks = tasksOf(totalLoad, partitions);
        return waves(tasks) * seconds(totalLoad / tasks);
    }

    /**
     * Returns a lower bound on the makespan of that many tasks. It is the largest of their work shared perfectly, their
     * waves of overhead, and the heaviest key's time.
     */
    public double leastSeconds(double totalLoad, double heaviestKeyLoad, int partitions) {
        int tasks = tasksOf(totalLoad, partitions);
        double shared = workSeconds(totalLoad, tasks) / Math.min(tasks, slots);
        return Math.max(Math.max(shared, waves(tasks) * overheadSeconds), seconds(heaviestKeyLoad));
    }

    /** Returns the time of a second stage: one wave of maps, and then the reducers with an even load. */
    public double secondStageSeconds(double totalLoad, int reducers) {
        return overheadSeconds + evenSeconds(totalLoad, reducers);
    }

    /**
     * Returns the time of work moved into the maps. It has the same rate and slots but no overhead, since the map tasks
     * run anyway.
     */
    public double mapSideSeconds(double totalLoad) {
        return totalLoad / slots / rate.perSecond();
    }

    public int waves(int tasks) {
        return (tasks + slots - 1) / slots;
    }

    private double workSeconds(double totalLoad, int tasks) {
        return tasks * overheadSeconds + totalLoad / rate.perSecond();
    }
}
