package io.skewscope.input.profile;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a query, as Spark planned and counted it. These names are in saved profiles.
 *
 * @param types Spark's names for the key's columns
 * @param join Spark's name for its kind; null unless the stage joins its shuffles
 * @param outputIsBound whether a condition besides the keys may leave fewer output rows
 * @param bundles into how many the unlisted keys are gathered, by their hash's remainder
 * @param compression of a sample of its rows, by the shuffle's own codec
 * @param settings of the session, as far as a report uses them
 */
public record SavedStage(
        int id,
        String sparkVersion,
        int partitions,
        List<String> types,
        List<Side> sides,
        @Nullable String join,
        boolean outputIsBound,
        boolean keepsKeysTogether,
        int bundles,
        double compression,
        Map<String, String> settings)
        implements Serializable {
    /**
     * One shuffle, in the plan's order.
     *
     * @param table the table that its keys come from, as SQL; null unless that is one table
     * @param keySql with a NUL where each column's table goes; empty where SQL can't say them
     * @param aggregates what the maps have applied to its rows; null if nothing
     * @param followsShuffle whether its maps read an earlier shuffle
     */
    public record Side(
            @Nullable String table,
            List<String> expressions,
            List<String> keySql,
            List<String> columns,
            int maps,
            @Nullable String aggregates,
            boolean followsShuffle)
            implements Serializable {}
}
