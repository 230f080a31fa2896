package io.skewscope.model.time;

import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.LoadUnit;

/**
 * Turns loads into times. A task takes the overhead plus its load divided by the rate, and {@code slots} tasks run at
 * once.
 */
public record CostModel(Rate rate, double overheadSeconds, int slots, TimeBasis basis) {
    /** Receives each task as it is scheduled. */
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
        Slots running = new Slots(slots, loads.length);
        double total = 0;
        for (double load : loads) {
            double seconds = seconds(load);
            tasks.add(running.run(seconds), seconds);
            total += load;
        }
        return new Timing(slots, running.makespan(), balancedSeconds(total), workSeconds(total, loads.length), 0.0);
    }

    /** Returns the makespan of one task for each load, if the overhead and the work took so many times as long. */
    public double makespanSeconds(double[] loads, double overheadFactor, double workFactor) {
        Rate slower = new Rate(keyCost(), rate.perSecond() / workFactor);
        return new CostModel(slower, overheadSeconds * overheadFactor, slots, basis)
                .schedule(loads, (start, seconds) -> {})
                .makespanSeconds();
    }

    /** Returns the makespan if the load were spread evenly over one task for each slot. */
    public double balancedSeconds(double totalLoad) {
        return seconds(totalLoad / slots);
    }

    /** Returns the makespan if the load were spread evenly over the given number of tasks. */
    public double evenSeconds(double totalLoad, int tasks) {
        return waves(tasks) * seconds(totalLoad / tasks);
    }

    /**
     * Returns a lower bound on the makespan of that many tasks. It is the largest of their work shared perfectly, their
     * waves of overhead, and the heaviest key's time.
     */
    public double leastSeconds(double totalLoad, double heaviestKeyLoad, int tasks) {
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
