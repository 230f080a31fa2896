package io.skewscope.model;

import static java.util.Objects.requireNonNull;

import io.skewscope.key.count.PlacedCounts;
import io.skewscope.model.load.Loads;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.Workload;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Timing;

/** A workload, placed on reducers and scheduled. */
public record Simulation(Loads loads, ReducePhase phase) {
    /** This many of the heaviest keys are enough to name the causes of skew. */
    public static final int LEAST_KEYS_KEPT = 10;

    public static Simulation of(Workload workload, Placement placement, int reducers, CostModel cost, int keysKept) {
        return of(
                workload,
                Loads.of(workload, reducers, placement, cost.keyCost(), Math.max(keysKept, LEAST_KEYS_KEPT)),
                cost);
    }

    /** Simulates with the records in the partitions that a user's partitioner really sent them to. */
    public static Simulation ofPlaced(
            Workload workload, PlacedCounts placed, int reducers, CostModel cost, int keysKept) {
        return of(
                workload,
                Loads.ofPlaced(workload, placed, reducers, cost.keyCost(), Math.max(keysKept, LEAST_KEYS_KEPT)),
                cost);
    }

    /** Simulates only the loads, without keeping the keys behind them. */
    public static Simulation ofLoads(Workload workload, Placement placement, int reducers, CostModel cost) {
        return of(workload, Loads.of(workload.onlyFor(cost.keyCost()), reducers, placement, cost.keyCost(), 0), cost);
    }

    /** Simulates only the loads, from each partition's record count. */
    public static Simulation ofRecords(Workload workload, double[] records, CostModel cost) {
        return of(workload, Loads.ofRecords(workload, records), cost);
    }

    private static Simulation of(Workload workload, Loads loads, CostModel cost) {
        Shuffle shuffle = workload.shuffle();
        return new Simulation(
                loads,
                ReducePhase.simulated(
                        loads.counters(shuffle.bytesKnown() ? shuffle.emptyPartitionBytes() : null), cost));
    }

    /** Returns each partition's load, in the cost model's unit. */
    public double[] partitionLoads() {
        return phase.all(counters -> counters.load(loads.workUnit())).orElseThrow();
    }

    public Timing timing() {
        return requireNonNull(phase.timing());
    }
}
