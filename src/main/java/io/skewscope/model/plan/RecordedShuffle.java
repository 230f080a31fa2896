package io.skewscope.model.plan;

import io.skewscope.spark.plan.StageWork;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the key recorder wrote of one shuffle: its heaviest keys, and exact totals for each hash partition.
 *
 * @param operation what the stage that reads it was planned to do, or null if the event does not say
 * @param distinctKeys an estimate
 * @param bytes each partition's bytes before compression
 * @param writtenBytes the bytes of the whole shuffle after compression, or 0 if they are unknown
 */
public record RecordedShuffle(
        @Nullable StageWork operation,
        List<Column> columns,
        long distinctKeys,
        List<Long> records,
        List<Long> bytes,
        List<HeavyKey> keys,
        long writtenBytes) {
    /** One column of the key. If its values are hidden or cut short, {@code type} says that in place of Spark's type. */
    public record Column(String type, boolean isWithheld) {}

    /** One key. Its true number of records is at least {@code records}, and at most {@code mostMissed} more. */
    public record HeavyKey(List<@Nullable String> columns, int hash, long records, long bytes, long mostMissed) {}

    public RecordedShuffle written(long size) {
        return new RecordedShuffle(operation, columns, distinctKeys, records, bytes, keys, size);
    }
}
