package io.skewscope.model.plan;

import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.key.TypeName;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stage does with the shuffles that it reads.
 *
 * @param reads of a join, first the side that is preserved or else the larger one
 * @param join null unless the stage joins them
 * @param keepsKeysTogether whether it aggregates or has a window over their keys, alone or after a join
 * @param timeZone the session's, if it is known
 */
public record StagePlan(
        List<Read> reads,
        @Nullable JoinKind join,
        boolean keepsKeysTogether,
        Adaptive adaptive,
        @Nullable String timeZone) {
    /** Aggregates whose partial result grows with the rows, as a pattern. */
    public static final String COLLECTING_FUNCTIONS =
            "collect_list|collect_set|array_agg|listagg|percentile|median|mode";

    /**
     * One shuffle.
     *
     * @param table the last name of its path; null unless it comes from one table
     * @param partitions null unless it is by hash
     * @param columns empty unless every key is a column of that table, or a cast of one
     * @param maps 0 where unknown
     * @param taskRecords what each task read of it; empty before the run
     */
    public record Read(
            @Nullable String table,
            List<String> expressions,
            @Nullable Integer partitions,
            List<Column> columns,
            boolean dropsNulls,
            PartialAggregation combining,
            int maps,
            List<Long> taskRecords) {
        public long records() {
            return taskRecords.stream().mapToLong(Long::longValue).sum();
        }

        public Read ran(int mapTasks, List<Long> records) {
            return new Read(table, expressions, partitions, columns, dropsNulls, combining, mapTasks, records);
        }
    }

    /** The type is null where the plan does not give it. */
    public record Column(String name, @Nullable TypeName type) {}

    public @Nullable Integer partitions() {
        return reads.get(0).partitions;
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
                    join, reads.get(0).dropsNulls, reads.size() < 2 || reads.get(1).dropsNulls, keepsKeysTogether);
        }
        if (combining() != PartialAggregation.NONE) {
            return new Operation.Aggregate(combining() == PartialAggregation.SUMS, combining());
        }
        if (partitions() == null) {
            return new Operation.Unknown();
        }
        return keepsKeysTogether ? new Operation.Window() : new Operation.Repartition();
    }
}
