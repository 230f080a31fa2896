package io.skewscope.model.load;

import org.jspecify.annotations.Nullable;

/**
 * What a key costs its reducer. A partition's load is the sum of its keys' costs, so a cost need not be linear in a key's records: a
 * reducer that compares all pairs would be the square of them.
 */
public interface KeyCost {
    /** What the cost is counted in. A key that costs 1,000 {@code RECORDS} takes as long as 1,000 ordinary records. */
    LoadUnit unit();

    /** The records and bytes are those of both sides of a join, and {@code joined} is null outside one. */
    double of(double records, double bytes, @Nullable JoinLoad joined);

    default double of(KeyLoad key) {
        return of(key.records(), key.bytes(), key.joined());
    }
}
