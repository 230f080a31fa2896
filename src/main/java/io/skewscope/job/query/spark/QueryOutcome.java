package io.skewscope.job.query.spark;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the driver found. Each stage that it counted is a file of its own: a {@link CountedStage}, and then lists of {@link StageKey}s.
 *
 * @param stages how many read a hash shuffle
 * @param broadcasts the side that each broadcast join sends
 * @param otherShuffles those that are not by hash
 * @param inputs the files and folders that it scans
 */
public record QueryOutcome(
        int stages,
        List<String> broadcasts,
        int otherShuffles,
        List<String> inputs,
        @Nullable Failure failure) implements Serializable {
    public static final String FILE = "answer";

    /** The statement is an index, or -1 where Spark did not start. */
    public record Failure(int statement, String message) implements Serializable {}

    public static String fileOf(int stage) {
        return "stage-" + stage;
    }
}
