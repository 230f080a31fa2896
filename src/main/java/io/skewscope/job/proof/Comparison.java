package io.skewscope.job.proof;

import io.skewscope.base.error.Message;
import java.util.Optional;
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
public record Comparison(
        Finding finding,
        long outputRecords,
        @Nullable Message firstDifference,
        RealTasks before,
        @Nullable RealTasks after,
        @Nullable Integer mapsRun,
        boolean isSample) {
    public enum Finding {
        SAME,
        DIFFERS,
        /** The job's own output differs from run to run. */
        VARIES,
        /** Neither run wrote a record. */
        EMPTY,
        /** The runs' files differ, in a format whose records can't be told apart. */
        UNREADABLE;

        /** {@code ofItsOwn} is how a second run of the job as it is differs from the first. */
        public static Finding of(long records, Optional<Message> difference, Optional<Message> ofItsOwn) {
            if (difference.isEmpty()) {
                return records == 0 ? EMPTY : SAME;
            }
            return ofItsOwn.isPresent() ? VARIES : DIFFERS;
        }
    }

    /** Returns whether the remedy keeps the output, or null if that can't be told. */
    public @Nullable Boolean sameOutput() {
        return (finding == Finding.SAME || finding == Finding.DIFFERS) ? finding == Finding.SAME : null;
    }
}
