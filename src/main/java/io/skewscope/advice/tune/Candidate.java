package io.skewscope.advice.tune;

import static java.util.Objects.requireNonNull;

import io.skewscope.model.load.Spread;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Timing;
import java.util.Arrays;

/** The result of simulating one reducer count. */
public record Candidate(
        int reducers, double makespanSeconds, double utilisation, double imbalance, double heaviestLoad) {
    public static Candidate of(double[] loads, double[] judged, CostModel cost, double secondsElsewhere) {
        Timing timing = cost.schedule(loads, (start, seconds) -> {});
        return new Candidate(
                loads.length,
                timing.makespanSeconds() + secondsElsewhere,
                requireNonNull(timing.utilisation()),
                Spread.of(judged).orElseThrow().imbalance(),
                Arrays.stream(loads).max().orElseThrow());
    }
}
