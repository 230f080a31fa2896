package io.skewscope.engine.partition;

import io.skewscope.key.Key;
import org.jspecify.annotations.Nullable;

/** How a key's partition follows from the key. */
public sealed interface HashSteps {
    enum NotHashed implements HashSteps {
        MAP_ONLY,
        NEVER_CALLED,
        PINNED
    }

    /** The textbook's figures are there where they would give another partition. */
    record ByHash(
            int hash,
            Hashed.Remainder remainder,
            int dividend,
            @Nullable Textbook textbook) implements HashSteps {}

    /** What {@code String.hashCode()} would make of a key. */
    record Textbook(int hash, int partition) {}

    /** That partitioner chose among the partitions that no key is pinned to. */
    record BesidePins(String partitioner) implements HashSteps {}

    /** From one split point up to the next; null at either end. */
    record InRange(@Nullable Key from, @Nullable Key below) implements HashSteps {}

    record Opaque(String partitioner) implements HashSteps {}
}
