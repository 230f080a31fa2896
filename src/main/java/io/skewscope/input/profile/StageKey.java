package io.skewscope.input.profile;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key of a {@link SavedStage}, or a bundle of keys that are too light to list. These names are in saved profiles.
 *
 * @param key each column as text; empty for a bundle
 * @param hash Spark's own; for a bundle, the remainder that its keys' hashes share
 * @param keys how many it stands for
 * @param records on each side
 */
public record StageKey(
        List<@Nullable String> key, int hash, long keys, List<Long> records, List<Long> bytes, double outputRows)
        implements Serializable {
    public long allRecords() {
        return records.stream().mapToLong(Long::longValue).sum();
    }

    public long allBytes() {
        return bytes.stream().mapToLong(Long::longValue).sum();
    }

    /** In a join, the larger of its records and its output rows. */
    public double cost() {
        return Math.max((double) allRecords(), outputRows);
    }

    public double costInBytes() {
        return (double) allBytes() * cost() / (double) allRecords();
    }
}
