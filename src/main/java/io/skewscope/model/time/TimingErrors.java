package io.skewscope.model.time;

import io.skewscope.model.load.GroupCost;

/** How far a timed prediction was from the real local run, in the benchmark that {@code docs/performance.md} gives. */
public final class TimingErrors {
    /** A reducer that takes less than this is mostly warm-up, which varies far more than its work does. */
    private static final double CHEAP_SECONDS = 2;

    private static final TimeRange.Margins CHEAP = new TimeRange.Margins(0.7, 1.6, 0.7, 1.6);
    private static final TimeRange.Margins LINEAR = new TimeRange.Margins(1, 1, 0.75, 1.3);
    private static final TimeRange.Margins STEEP = new TimeRange.Margins(1, 1, 0.7, 1.6);

    private TimingErrors() {}

    public static TimeRange.Margins of(GroupCost cost, double slowestSeconds) {
        return slowestSeconds < CHEAP_SECONDS ? CHEAP : cost.isSteep() ? STEEP : LINEAR;
    }
}
