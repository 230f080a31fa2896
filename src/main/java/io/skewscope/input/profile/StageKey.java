package io.skewscope.input.profile;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key of a {@link SavedStage}, or a bundle of keys that are too light to list. The component names are part of the
 * profile format.
 *
 * @param key each column as text, or empty for a bundle
 * @param hash Spark's hash of the key, or for a bundle the remainder that its keys' hashes share
 * @param keys the number of keys that this entry stands for
 * @param records the number of records on each side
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

    /** Returns the key's records or, if they are more, the rows that a join outputs for it. */
    public double cost() {
        return Math.max((double) allRecords(), outputRows);
    }

    public double costInBytes() {
        return (double) allBytes() * cost() / (double) allRecords();
    }
}
