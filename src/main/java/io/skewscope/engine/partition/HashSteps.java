package io.skewscope.engine.partition;

import org.jspecify.annotations.Nullable;

/**
 * Explains how a key's partition follows from the key, in words and arithmetic.
 *
 * @param hash null if the partitioner uses no hash or is not called
 * @param textbook null unless {@code String.hashCode()} would give another partition
 */
public record HashSteps(
        String working, @Nullable Integer hash, @Nullable Textbook textbook) {
    public static final HashSteps ONE_REDUCER = unhashed("With one reducer the partitioner is never called.");

    public record Textbook(int hash, int partition) {}

    public static HashSteps unhashed(String working) {
        return new HashSteps(working, null, null);
    }
}
