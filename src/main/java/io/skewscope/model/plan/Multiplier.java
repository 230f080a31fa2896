package io.skewscope.model.plan;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What makes a stage's tasks give more rows than they read.
 *
 * @param key the key behind most of the heaviest task's rows, or null if none is known
 */
public record Multiplier(Kind kind, @Nullable String key) implements Serializable {
    public static final Multiplier ANY_JOIN = new Multiplier(Kind.JOIN, null);

    public enum Kind {
        JOIN,
        /** An explode, a cube or the like. */
        GENERATOR
    }
}
