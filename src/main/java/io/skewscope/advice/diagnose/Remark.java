package io.skewscope.advice.diagnose;

import io.skewscope.history.run.TaskSummary;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Attempt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A note that helps to explain a verdict, such as why it is inconclusive. */
public sealed interface Remark {
    enum Observation implements Remark {
        MAP_ONLY,
        NO_LOAD,
        HUGE_ROWS_IN_SAMPLE,
        TOO_SMALL
    }

    /** Another stage decides the verdict, by being skewed or else by being unjudged. */
    record OtherStage(StageSummary stage, boolean isSkewed) implements Remark {}

    /** The heaviest of the tasks whose loads a dump lists, as a multiple of their mean. */
    record HeaviestListed(int partition, double load, LoadUnit unit, double timesTheMean, int listed)
            implements Remark {}

    /** Chance alone can give a sample this imbalance. */
    record Noise(double imbalance) implements Remark {}

    record KeysNotCounted(int partition, double imbalance) implements Remark {}

    /** The records that a failed task was sent, according to a replay of the data. */
    record SentToFailedTask(int partition, double records, KeyLabel key, double keyRecords) implements Remark {}

    /** The records before and after the job's own combiner, and the key that had the most before it. */
    record Combined(double before, double after, KeyLabel key, double keyRecords) implements Remark {}

    record NullsFiltered(double records) implements Remark {}

    record Summarised(TaskSummary tasks) implements Remark {}

    /** A query's plan has no shuffle that can be skewed, only the listed broadcasts. */
    record NoHashShuffle(String query, List<String> broadcasts, boolean isUnplanned) implements Remark {}

    record SkewCostNoTime(double seconds, double medianSeconds) implements Remark {}

    /**
     * What adaptive execution would do, or did, about the heaviest partition.
     *
     * @param largestBytes the size of that partition's heavier side, or null if unknown
     * @param mayNotJoin whether the stage's operation is unknown, so that it may not be a join
     */
    record Adaptive(
            Splitting outcome,
            @Nullable Double largestBytes,
            double thresholdBytes,
            double timesTheMedian,
            boolean measured,
            boolean mayNotJoin)
            implements Remark {
        /** Returns whether the partition is split, or null if that is unknown. */
        public @Nullable Boolean splits() {
            boolean yes = outcome == Splitting.SPLIT || outcome == Splitting.REBALANCED;
            boolean unknown = !measured && (outcome == Splitting.UNKNOWN || (yes && mayNotJoin));
            return unknown ? null : yes;
        }

        public enum Splitting {
            SPLIT,
            REBALANCED,
            NO_JOIN,
            NOT_DIRECT,
            ONE_MAP,
            TURNED_OFF,
            KIND_OF_JOIN,
            OTHER_SIDE,
            GROUPED_AFTER,
            TOO_SMALL,
            TOO_NEAR_THE_MEDIAN,
            UNKNOWN
        }
    }

    record SlowestTask(int partition, Attempt run, double medianSeconds) implements Remark {}
}
