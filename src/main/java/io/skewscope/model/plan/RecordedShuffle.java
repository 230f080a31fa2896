package io.skewscope.model.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the key recorder wrote of one shuffle: its heaviest keys, and exact totals for each hash partition.
 *
 * @param types Spark's names for the types of the key's columns
 * @param distinctKeys an estimate
 * @param bytes each partition's bytes before compression
 * @param writtenBytes the bytes of the whole shuffle after compression, or 0 if they are unknown
 */
public record RecordedShuffle(
        List<String> types,
        long distinctKeys,
        List<Long> records,
        List<Long> bytes,
        List<HeavyKey> keys,
        long writtenBytes) {
    /** One key. Its true number of records is at least {@code records}, and at most {@code mostMissed} more. */
    public record HeavyKey(List<@Nullable String> columns, int hash, long records, long bytes, long mostMissed) {}

    public RecordedShuffle written(long size) {
        return new RecordedShuffle(types, distinctKeys, records, bytes, keys, size);
    }
}
