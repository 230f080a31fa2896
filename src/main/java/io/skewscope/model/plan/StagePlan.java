package io.skewscope.model.plan;

import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.key.TypeName;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a stage does with the shuffles that it reads.
 *
 * @param reads the shuffles; in a join, the first is the preserved side or else the larger one
 * @param join the kind of join, or null if the stage does not join
 * @param groupsByKey whether the stage aggregates or has a window over the keys, alone or after a join
 * @param timeZone the session's time zone, or null if it is unknown
 */
public record StagePlan(
        List<Read> reads,
        @Nullable JoinKind join,
        boolean groupsByKey,
        SplitRule splitRule,
        Adaptive adaptive,
        @Nullable String timeZone) {

    /**
     * One shuffle that the stage reads.
     *
     * @param table the last part of the source table's path, or null unless the rows come from one table
     * @param partitions the number of partitions, or null unless the shuffle is by hash
     * @param columns the key's columns, or empty unless every key is a column of that table or a cast of one
     * @param maps the number of map tasks, or 0 if it is unknown
     * @param taskRecords the records that each task read from this shuffle, or empty before the run
     * @param recorded the keys that the run's recorder wrote, or null
     */
    public record Read(
            @Nullable String table,
            List<String> expressions,
            @Nullable Integer partitions,
            List<Column> columns,
            boolean dropsNulls,
            PartialAggregation combining,
            int maps,
            List<Long> taskRecords,
            @Nullable RecordedShuffle recorded) {
        public long records() {
            return taskRecords.stream().mapToLong(Long::longValue).sum();
        }

        public Read ran(int mapTasks, List<Long> records, @Nullable RecordedShuffle keys) {
            return new Read(table, expressions, partitions, columns, dropsNulls, combining, mapTasks, records, keys);
        }
    }

    /** A key column, whose type is null if the plan does not give it. */
    public record Column(String name, @Nullable TypeName type) {}

    public @Nullable Integer partitions() {
        return reads.get(0).partitions;
    }

    /** Returns whether the run recorded the keys of every shuffle that the stage reads. */
    public boolean isRecorded() {
        return reads.stream()
                .allMatch(read -> read.recorded != null
                        && Objects.equals(partitions(), read.recorded.records().size()));
    }

    public PartialAggregation combining() {
        return reads.stream()
                .map(Read::combining)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    public Operation operation() {
        if (join != null) {
            return new Operation.Join(
                    join, reads.get(0).dropsNulls, reads.size() < 2 || reads.get(1).dropsNulls, groupsByKey);
        }
        if (combining() != PartialAggregation.NONE) {
            return new Operation.Aggregate(
                    combining() == PartialAggregation.SUMS ? Operation.Merging.POSSIBLE : Operation.Merging.IMPOSSIBLE,
                    combining());
        }
        if (partitions() == null) {
            return new Operation.Unknown();
        }
        return groupsByKey ? new Operation.Window() : new Operation.Repartition();
    }

    /** Returns whether a key is shuffled by the bytes of its collation, which no literal in SQL compares with. */
    public boolean hasCollatedKey() {
        return reads.stream()
                .flatMap(read -> read.expressions.stream())
                .anyMatch(key -> key.toLowerCase(Locale.ROOT).contains("collationkey("));
    }
}
