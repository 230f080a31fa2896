package io.skewscope.history.run;

import io.skewscope.model.load.LoadUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a dump says about its tasks as a whole when it does not list them. Missing values are null.
 *
 * @param tailSeconds how long the reduce phase stood at 99% or more before it ended
 */
public record TaskSummary(
        @Nullable Quantiles load,
        @Nullable Double usualSeconds,
        @Nullable Double longestSeconds,
        @Nullable Double tailSeconds,
        @Nullable Double phaseSeconds) {
    public static final TaskSummary NONE = new TaskSummary(null, null, null, null, null);

    /** Returns how long the job waited for its last tasks, or null if that is unknown. */
    @Nullable
    Double lostSeconds() {
        return longestSeconds != null && usualSeconds != null
                ? Double.valueOf(longestSeconds - usualSeconds)
                : tailSeconds;
    }

    /** The quartiles of the tasks' loads. A quarter of the tasks lies between neighbours, which bounds the mean. */
    public record Quantiles(LoadUnit unit, double min, double lower, double median, double upper, double max) {
        public double leastImbalance() {
            return Math.max(1, 4 * max / (lower + median + upper + max));
        }

        /** Returns an upper bound on the imbalance, which is infinite if three quarters of the tasks have no load. */
        public double mostImbalance() {
            return 4 * max / (min + lower + median + upper);
        }
    }
}
