package io.skewscope.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.advise.Operation;
import io.skewscope.advise.Remedy;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code fix}.
 *
 * @param remedies the legal ones first, and the fastest first among them
 * @param chosen the remedy that was asked for, or else the fastest legal one if it helps by 5%
 */
public record Fixing(
        Analysis before,
        Operation operation,
        List<Remedy> remedies,
        @Nullable Remedy chosen,
        @Nullable NextStep next,
        List<String> warnings)
        implements Result {
    public Assumptions assumptions() {
        return requireNonNull(before.assumptions());
    }

    public double secondsBefore() {
        return requireNonNull(before.phase().timing()).makespanSeconds();
    }

    @Override
    public OptionalDouble gatedImbalance() {
        return chosen == null
                ? before.gatedImbalance()
                : OptionalDouble.of(requireNonNullElse(chosen.after().imbalance(), 1.0));
    }
}
