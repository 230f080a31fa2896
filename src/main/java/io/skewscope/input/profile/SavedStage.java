package io.skewscope.input.profile;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a query, as Spark planned and counted it. The component names are part of the profile format.
 *
 * @param types Spark's names for the types of the key's columns
 * @param join Spark's name for the kind of join, or null if the stage does not join its shuffles
 * @param outputIsBound whether a condition besides the keys may leave fewer output rows
 * @param bundles the number of bundles into which unlisted keys are gathered, by their hash's remainder
 * @param compression the compression ratio of a sample of rows under the shuffle's own codec
 * @param settings the session's settings that a report uses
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
        Map<String, String> settings,
        Shape shape)
        implements Serializable {
    /**
     * What the plan shows of a stage besides its keys.
     *
     * @param kind the name of the stage's kind, such as {@code by-key}
     * @param splitRule the name of the adaptive rule that may split it, or null if the profile does not say
     * @param scannedRows the rows that the stage's maps read from tables, or 0 if that is unknown
     * @param sketchError for the stage of a recorded run, the largest share by which a hot key's count may be too low; otherwise null
     */
    public record Shape(
            String kind,
            @Nullable String splitRule,
            long scannedRows,
            @Nullable Double sketchError) implements Serializable {
        /** The shape of a stage whose profile has none. */
        static final Shape UNSTATED = new Shape("by-key", null, 0, null);

        public boolean recorded() {
            return sketchError != null;
        }
    }
    /**
     * One of the stage's shuffles, which are listed in the plan's order.
     *
     * @param table the table that the keys come from, as SQL, or null unless they come from exactly one
     * @param keySql the keys as SQL, with a NUL where each column's table goes, or empty if SQL cannot express them
     * @param aggregates the aggregates that the maps have applied to the rows, or null if none
     * @param followsShuffle whether the maps read an earlier shuffle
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
