package io.skewscope.job.query.spark;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of the Spark driver. Each stage that it counted is in a separate file, which holds a {@code SavedStage}
 * and then serialized arrays of {@code StageKey}s.
 *
 * @param stagesByKey how many of the stages read a hash shuffle; these come first
 * @param broadcasts the name of the side that each broadcast join sends
 * @param inputs the files and folders that the query scans
 * @param comparison the result of a proof, or null if the stages were counted instead
 */
public record QueryOutcome(
        int stages,
        int stagesByKey,
        List<String> broadcasts,
        List<String> inputs,
        @Nullable Comparison comparison,
        @Nullable Failure failure)
        implements Serializable {
    public static final String FILE = "outcome";

    /** An error from Spark. {@code statement} is the failed statement's index, or -1 if Spark did not start. */
    public record Failure(int statement, String message) implements Serializable {}

    public static String fileOf(int stage) {
        return "stage-" + stage;
    }

    /** The stage of a real run whose heaviest task read most. */
    public record Run(List<Long> taskRecords, double slowestSeconds) implements Serializable {}

    /** A row that comes more often in one of two results. */
    public record Difference(String row, long own, long others) implements Serializable {}

    /**
     * The query as it is beside the query under a remedy.
     *
     * @param ofItsOwn how a second run of the query as it is differs from the first, or null if it does not or was not needed
     */
    public record Comparison(
            long rows,
            Run before,
            Run after,
            @Nullable Difference difference,
            @Nullable Difference ofItsOwn) implements Serializable {}
}
