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
 */
public record QueryOutcome(
        int stages,
        int stagesByKey,
        List<String> broadcasts,
        List<String> inputs,
        @Nullable Failure failure) implements Serializable {
    public static final String FILE = "outcome";

    /** An error from Spark. {@code statement} is the failed statement's index, or -1 if Spark did not start. */
    public record Failure(int statement, String message) implements Serializable {}

    public static String fileOf(int stage) {
        return "stage-" + stage;
    }
}
