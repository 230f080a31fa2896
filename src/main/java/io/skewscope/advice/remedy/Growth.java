package io.skewscope.advice.remedy;

import io.skewscope.engine.remedy.Remedy;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Simulation;
import io.skewscope.model.time.CostModel;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * From what size a remedy pays on a job with the same keys. A small input's time is mostly overhead, which no remedy
 * shortens. Loads that are n times as large take as long as a rate that is n times lower.
 */
public final class Growth {
    /** A job is large once its work takes this many times its overhead. */
    private static final double LARGE = 1000;

    private static final int BISECTIONS = 12;
    private static final MathContext TWO_DIGITS_UP = new MathContext(2, RoundingMode.UP);

    private final ReducePhase before;
    private final CostModel cost;
    private final double large;

    public Growth(Simulation before, CostModel cost) {
        this.before = before.phase();
        this.cost = cost;
        double[] loads = before.partitionLoads();
        double work = cost.mapSideSeconds(Arrays.stream(loads).sum());
        // Nor is a job large while its partitions are merged for being too small.
        double unmerged = cost.merging() == null
                ? 1
                : 2
                        * cost.merging().leastLoad()
                        / Arrays.stream(loads).average().orElse(1);
        large = work > 0 ? Math.max(Math.max(1, unmerged), LARGE * cost.overheadSeconds() / work) : 1;
    }

    private double seconds(ReducePhase phase, double factor) {
        return phase.all(counters -> counters.load(cost.unit()))
                .filter(loads -> loads.length > 0)
                .map(loads -> cost.grown(factor).makespanSeconds(loads, 1, 1))
                .orElse(0.0);
    }

    /** A second stage has one record for each key, so it does not grow. Sizes in a setting would not fit a larger job. */
    private double seconds(SimulatedRemedy remedy, double factor) {
        if (factor > 1 && remedy.remedy() instanceof Remedy.Settings settings && settings.dependOnSize()) {
            return seconds(before, factor);
        }
        return seconds(remedy.after(), factor)
                + remedy.price().startSeconds()
                + remedy.price().secondStageSeconds()
                + factor * (remedy.price().mapSideSeconds() + remedy.price().elsewhereSeconds());
    }

    private boolean helps(SimulatedRemedy remedy, double factor) {
        return seconds(remedy, factor) <= SimulatedRemedy.WORTHWHILE * seconds(before, factor);
    }

    /** Returns the size from which a remedy pays, or null unless it helps only a larger job than this one of so many records. */
    public @Nullable Long paysFromRecords(SimulatedRemedy remedy, long records) {
        return helps(remedy, 1) || !helps(remedy, large)
                ? null
                : (long) Math.ceil(new BigDecimal(leastFactor(remedy) * (double) records, TWO_DIGITS_UP).doubleValue());
    }

    private double leastFactor(SimulatedRemedy remedy) {
        double tooSmall = 1;
        double enough = large;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = Math.sqrt(tooSmall * enough);
            if (helps(remedy, middle)) {
                enough = middle;
            } else {
                tooSmall = middle;
            }
        }
        return enough;
    }
}
