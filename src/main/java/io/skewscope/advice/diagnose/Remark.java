package io.skewscope.advice.diagnose;

import io.skewscope.history.run.TaskSummary;
import io.skewscope.key.KeyLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What else explains a verdict, such as why it is inconclusive. */
public sealed interface Remark {
    enum Observation implements Remark {
        MAP_ONLY,
        NO_LOAD,
        HUGE_ROWS_IN_SAMPLE
    }

    /** Chance alone can give a sample this imbalance. */
    record Noise(double imbalance) implements Remark {}

    record KeysNotCounted(int partition, double imbalance) implements Remark {}

    /** What the data says that a failed task was sent. */
    record SentToFailedTask(int partition, double records, KeyLabel key, double keyRecords) implements Remark {}

    /** What the job's own combiner made of the records, and the key that had most of them before it. */
    record Combined(double before, double after, KeyLabel key, double keyRecords) implements Remark {}

    record NullsFiltered(double records) implements Remark {}

    record Summarised(TaskSummary tasks) implements Remark {}

    /** A query's plan has only those broadcasts, and that many shuffles of other kinds. */
    record NoHashShuffle(String query, List<String> broadcasts, int otherShuffles) implements Remark {}

    record SkewCostNoTime(double seconds, double medianSeconds) implements Remark {}

    /**
     * What the engine does, or did, about the heaviest partition while it runs.
     *
     * @param largestBytes of its heavier side; null where unknown
     * @param mayNotJoin whether the job is not known to be a join
     */
    record Adaptive(
            Splitting outcome,
            @Nullable Double largestBytes,
            double thresholdBytes,
            double timesTheMedian,
            boolean measured,
            boolean mayNotJoin)
            implements Remark {
        public enum Splitting {
            SPLIT,
            NO_JOIN,
            TURNED_OFF,
            FULL_JOIN,
            OTHER_SIDE,
            GROUPED_AFTER,
            TOO_SMALL,
            TOO_NEAR_THE_MEDIAN,
            UNKNOWN
        }
    }
}
