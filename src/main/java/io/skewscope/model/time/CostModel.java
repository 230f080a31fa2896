package io.skewscope.model.time;

import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.LoadUnit;

/** Turns loads into times: a task takes the overhead plus its load at the rate, and so many run at once. */
public record CostModel(Rate rate, double overheadSeconds, int slots, TimeBasis basis) {
    /** Is told of each task as it is scheduled. */
    public interface Tasks {
        void add(double start, double seconds);
    }

    public KeyCost keyCost() {
        return rate.keyCost();
    }

    public LoadUnit unit() {
        return rate.unit();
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

    /** The same total spread evenly over one wave of the slots. */
    public double balancedSeconds(double totalLoad) {
        return seconds(totalLoad / slots);
    }

    /** The same total spread evenly over that many tasks. */
    public double evenSeconds(double totalLoad, int tasks) {
        return waves(tasks) * seconds(totalLoad / tasks);
    }

    /** No spread over that many tasks beats their work shared perfectly, their waves of overhead, or the heaviest key. */
    public double leastSeconds(double totalLoad, double heaviestKeyLoad, int tasks) {
        double shared = workSeconds(totalLoad, tasks) / Math.min(tasks, slots);
        return Math.max(Math.max(shared, waves(tasks) * overheadSeconds), seconds(heaviestKeyLoad));
    }

    /** A further job: one wave of maps, and then that many reducers over an even load. */
    public double secondStageSeconds(double totalLoad, int reducers) {
        return overheadSeconds + evenSeconds(totalLoad, reducers);
    }

    /** Work that is moved into the maps: at the same rate, on the same slots, in tasks that run anyway. */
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
