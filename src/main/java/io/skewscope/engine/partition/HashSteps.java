package io.skewscope.engine.partition;

import io.skewscope.key.Key;
import org.jspecify.annotations.Nullable;

/** Explains how a key's partition is derived from the key. */
public sealed interface HashSteps {
    enum NotHashed implements HashSteps {
        MAP_ONLY,
        NEVER_CALLED,
        PINNED
    }

    /** The partition comes from a hash. The {@code textbook} is null unless that hash would give another partition. */
    record ByHash(
            int hash,
            Hashed.Remainder remainder,
            int dividend,
            @Nullable Textbook textbook) implements HashSteps {}

    /** The hash and partition that {@code String.hashCode()} would give a key. */
    record Textbook(int hash, int partition) {}

    /** The named partitioner chose among the partitions that no key is pinned to. */
    record BesidePins(String partitioner) implements HashSteps {}

    /** The key lies between two split points. A bound is null at either end of the key range. */
    record InRange(@Nullable Key from, @Nullable Key below) implements HashSteps {}

    record Opaque(String partitioner) implements HashSteps {}
}
