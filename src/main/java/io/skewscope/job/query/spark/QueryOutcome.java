package io.skewscope.job.query.spark;

import io.skewscope.base.error.Message;
import io.skewscope.job.proof.Comparison;
import io.skewscope.job.proof.RealTasks;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of the Spark driver. */
public sealed interface QueryOutcome extends Serializable {
    String FILE = "outcome";

    static String fileOf(int stage) {
        return "stage-" + stage;
    }

    /** An error from Spark. {@code statement} is the failed statement's index, or -1 if Spark did not start. */
    record Failure(int statement, String message) implements QueryOutcome {}

    /** A statement has a variable, such as {@code ${day}}, that has no value. */
    record NoValue(int statement, String reference, String name) implements QueryOutcome {}

    /**
     * The stages were counted. Each is in a separate file, which holds a {@code PlannedKeys} without entries and then serialized arrays
     * of {@code KeyHistogram.Entry}s.
     *
     * @param scannedRows the sum of the heaviest tasks of the scans that were run
     * @param unknownShuffles the shuffles that could not be counted
     * @param stagesByKey how many of the stages read a hash shuffle; these come first
     * @param broadcasts the name of the side that each broadcast join sends
     * @param inputs the files and folders that the query scans
     * @param isPlanned false for a write that plans its query only when it runs
     */
    record Counted(
            int stages,
            double scannedRows,
            List<String> unknownShuffles,
            int stagesByKey,
            List<String> broadcasts,
            List<String> inputs,
            boolean isPlanned)
            implements QueryOutcome {}

    /**
     * The query as it is beside the query under a remedy.
     *
     * @param after null if the query failed under the remedy
     */
    record Compared(
            Comparison.Finding finding,
            long rows,
            @Nullable Message difference,
            RealTasks before,
            @Nullable RealTasks after)
            implements QueryOutcome {}
}
