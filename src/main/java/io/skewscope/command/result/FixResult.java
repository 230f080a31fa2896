package io.skewscope.command.result;

import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.Ranking;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.time.TimeRange;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code fix}.
 *
 * @param loadBefore the busiest slot's load without a remedy
 * @param options the remedies, with the legal ones first and the fastest first among those
 * @param waiting a faster remedy that naming the stage's operation could make legal, or null
 * @param proofs the remedies that were run, in turn; only the last can have passed
 * @param further the remedies of other stages, which the chosen one's code holds too
 * @param remaining the stages that are still skewed after all of them, the worst first
 * @param gatedImbalance the whole job's imbalance under the chosen remedy, if that was asked for and is known
 */
public record FixResult(
        Predicted before,
        Operation operation,
        Ranking.By rankedBy,
        double loadBefore,

        List<RemedyOption> options,
        @Nullable RemedyKind waiting,
        List<Proof> proofs,
        List<Further> further,
        List<StageLabel> remaining,
        @Override OptionalDouble gatedImbalance,
        @Nullable NextStep next,
        List<Warning> warnings)
        implements Result {
    /** One more stage's remedy. */
    public record Further(StageLabel stage, FixResult result, RemedyOption remedy) {}

    public Optional<RemedyOption> chosen() {
        return options.stream().filter(RemedyOption::isChosen).findFirst();
    }

    public Optional<RemedyOption> option(@Nullable RemedyKind kind) {
        return options.stream().filter(option -> option.kind() == kind).findFirst();
    }

    /** Returns the last proof, which is the chosen remedy's if it passed. */
    public Optional<Proof> proof() {
        return proofs.stream().reduce((earlier, later) -> later);
    }

    public List<Proof> refuted() {
        return proofs.stream().filter(proof -> !proof.passed()).toList();
    }

    public @Nullable TimeRange range(RemedyOption remedy) {
        return before.pricing().range(remedy.simulated().after(), remedy.makespanSeconds());
    }

    /** Returns the lines of the user's own text that the chosen remedy changes, or none if it has no such text. */
    public List<String> diff() {
        return chosen().map(RemedyOption::diff).orElse(List.of());
    }

    /** Returns whether remedies were run, and none was proved. */
    @Override
    public boolean foundFault() {
        return !proofs.isEmpty() && chosen().isEmpty();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
