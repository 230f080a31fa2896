package io.skewscope.key.count;

import io.skewscope.key.Key;
import java.util.function.Predicate;

/** The counts for each distinct key of a stage: the input's records or, in a join, the records of both sides. */
public sealed interface Counts permits KeyCounts, JoinedCounts {
    long distinctKeys();

    /** Returns a copy with only the keys that {@code kept} accepts. */
    Counts where(Predicate<Key> kept);

    /** The counts of the stage's input alone, without a join's other side. */
    KeyCounts ofInput();
}
