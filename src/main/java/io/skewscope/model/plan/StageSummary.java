package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One line in the list of a job's stages. Finished and predicted stages use the same record.
 *
 * @param tasks the number of tasks, or null if it is unknown
 * @param imbalance the imbalance, or null if it is unknown or the stage has no load
 */
public record StageSummary(
        int id,
        String name,
        @Nullable Integer tasks,
        @Nullable Double imbalance,
        Loss loss) {
    /** What the stage's uneven loads cost. */
    public sealed interface Loss {
        /** Returns a weight for ranking the stages of one job: the higher, the worse. */
        double weight();
    }

    /** The time that the stage lost, which is null where unknown. */
    public record Lost(@Nullable Double seconds, boolean failed) implements Loss {
        @Override
        public double weight() {
            return failed ? Double.MAX_VALUE : requireNonNullElse(seconds, -1.0);
        }
    }

    /**
     * How much more than the mean a predicted stage's heaviest partition gets.
     *
     * @param collects whether each record is a list of values, so that only the bytes tell the load
     */
    public record Excess(double records, double bytes, boolean collects) implements Loss {
        /** The size that is assumed for one value in a collected list. */
        private static final int VALUE_BYTES = 16;

        @Override
        public double weight() {
            return collects ? bytes / VALUE_BYTES : records;
        }
    }

    /** Returns the time lost, or null if it is unknown or a prediction has not been {@link #priced}. */
    public @Nullable Double lostSeconds() {
        return loss instanceof Lost lost ? lost.seconds : null;
    }

    /**
     * Returns this summary with a predicted excess turned into time. The function takes the excess in records and in
     * bytes.
     */
    public StageSummary priced(DoubleBinaryOperator seconds) {
        return loss instanceof Excess excess
                ? new StageSummary(
                        id,
                        name,
                        tasks,
                        imbalance,
                        new Lost(seconds.applyAsDouble(excess.records, excess.bytes), false))
                : this;
    }
}
