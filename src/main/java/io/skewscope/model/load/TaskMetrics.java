package io.skewscope.model.load;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * What a reducer received, spilled and output. Unknown values are null.
 *
 * @param otherRecords how many of the records are from a join's other side
 * @param outputRows the rows that the reducer's join output
 * @param heapBytes the heap that the reducer needs for its largest group
 */
public record TaskMetrics(
        @Nullable Long records,
        @Nullable Long keys,
        @Nullable Long bytes,
        @Nullable Long spilledRecords,
        @Nullable Long otherRecords,
        @Nullable Long outputRows,
        ExtraLoad extraLoad,
        @Nullable Long heapBytes) {
    public static final TaskMetrics UNKNOWN = ofCounters(null, null, null, null);

    /** What a reducer's keys cost beyond what it read, as when a join outputs more rows than it reads. */
    public record ExtraLoad(LoadUnit unit, long load) {
        static final ExtraLoad NONE = new ExtraLoad(LoadUnit.RECORDS, 0);
    }

    /** Returns the metrics for a real task's counters. */
    public static TaskMetrics ofCounters(
            @Nullable Long records, @Nullable Long keys, @Nullable Long bytes, @Nullable Long spilledRecords) {
        return new TaskMetrics(records, keys, bytes, spilledRecords, null, null, ExtraLoad.NONE, null);
    }

    /** Returns a real task's metrics with its join's output rows added, if those are known. */
    public TaskMetrics withOutputRows(@Nullable Long rows) {
        return rows == null || records == null
                ? this
                : new TaskMetrics(
                        records,
                        keys,
                        bytes,
                        spilledRecords,
                        null,
                        rows,
                        new ExtraLoad(LoadUnit.RECORDS, Math.max(0, rows - records)),
                        heapBytes);
    }

    public TaskMetrics withKeysAndBytes(@Nullable Long otherKeys, @Nullable Long otherBytes) {
        return new TaskMetrics(
                records, otherKeys, otherBytes, spilledRecords, otherRecords, outputRows, extraLoad, heapBytes);
    }

    public @Nullable Long load(LoadUnit unit) {
        if (unit == LoadUnit.SECONDS) {
            return extraLoad.unit == unit ? extraLoad.load : null;
        }
        Long read = unit == LoadUnit.RECORDS ? records : bytes;
        return read == null || extraLoad.unit != unit ? read : Long.valueOf(read + extraLoad.load);
    }

    /** Returns one of several equal tasks that share the given part of this one's input, and each read all the rest. */
    public TaskMetrics piece(double sharedPart, int pieces) {
        if (pieces == 1 || records == null) {
            return this;
        }
        double kept = 1 - sharedPart + sharedPart / pieces;
        long read = Math.round(kept * records);
        Long size = bytes == null ? null : Math.round(kept * bytes);
        Long rows = outputRows == null ? null : outputRows / pieces;
        double beyond = Math.max(0, requireNonNullElse(rows, 0L) / (double) Math.max(1, read) - 1);
        return new TaskMetrics(
                read,
                null,
                size,
                null,
                otherRecords == null ? null : Math.min(otherRecords, read),
                rows,
                new ExtraLoad(
                        extraLoad.unit,
                        Math.round(beyond * extraLoad.unit.of((double) read, (double) requireNonNullElse(size, 0L)))),
                null);
    }
}
