package io.skewscope.job;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What running a job as it is and under a remedy showed.
 *
 * @param outputRecords the records that the job gave as it is
 * @param firstDifference a record that only one run gave, or why the run under the remedy failed; null if they agree
 * @param after null if that run failed
 * @param mapsRun how many of the job's maps ran, or null for a query
 * @param isSample whether those were only some of the maps
 */
public record Proof(
        Outcome outcome,
        long outputRecords,
        @Nullable Message firstDifference,
        Run before,
        @Nullable Run after,
        @Nullable Integer mapsRun,
        boolean isSample) {
    public enum Outcome {
        SAME,
        DIFFERS,
        /** The job's own output differs from run to run, so nothing can be said of the remedy. */
        VARIES
    }

    /** The stage in one of the runs. */
    public record Run(List<Long> partitionRecords, double slowestTaskSeconds) {}

    /** Returns whether the remedy keeps the output, or null if that can't be told. */
    public @Nullable Boolean sameOutput() {
        return outcome == Outcome.VARIES ? null : outcome == Outcome.SAME;
    }

    /** Describes a record that comes more often in one run. {@code where} says which run the other is. */
    public static Message miscount(String record, long own, long others, String where) {
        return Message.of(
                "The record %s comes %s as the job is, and %s %s.",
                record, Figures.count((double) own, "time"), Figures.count((double) others, "time"), where);
    }
}
