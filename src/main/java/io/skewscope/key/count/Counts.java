package io.skewscope.key.count;

import io.skewscope.key.Key;
import java.util.function.Predicate;

/** What is known of each distinct key of a stage: its own records or, in a join, those of both sides. */
public sealed interface Counts permits KeyCounts, JoinedCounts {
    long distinctKeys();

    /** A copy of the counts of some keys. */
    Counts where(Predicate<Key> kept);

    /** The counts of the stage's input alone, without a join's other side. */
    KeyCounts ofInput();
}
