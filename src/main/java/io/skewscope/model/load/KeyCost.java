package io.skewscope.model.load;

import org.jspecify.annotations.Nullable;

/**
 * What a key costs its reducer. A partition's load is the sum of its keys' costs, so a cost need not be linear: for a
 * reducer that compares all pairs, it would be the square of the key's records.
 */
public interface KeyCost {
    /** Returns the unit of the cost. A key that costs 1,000 {@code RECORDS} takes as long as 1,000 ordinary records. */
    LoadUnit unit();

    /** Returns a key's cost. In a join the records and bytes cover both sides; otherwise {@code joined} is null. */
    double of(double records, double bytes, @Nullable JoinLoad joined);

    default double of(KeyLoad key) {
        return of(key.records(), key.bytes(), key.joined());
    }

    /** Returns the cost whose sums give the imbalance and the verdict. It differs from this one if this one is noisy. */
    default KeyCost judged() {
        return this;
    }

    /** Returns what the reducer holds of a group, or null if that is unknown. */
    default @Nullable HeapUse heap() {
        return null;
    }
}
