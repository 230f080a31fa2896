package io.skewscope.command.result;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.remedy.Growth;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.LineDiff;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Proof;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code fix}.
 *
 * @param stage the counted stage, with what was read for each side
 * @param remedies the simulated remedies, with the legal ones first and the fastest first among those
 * @param payoffs the gains of the remedies that help only a larger job
 * @param chosen the remedy that the user requested, or else the fastest legal one if it saves at least 5% of the time
 * @param waiting a faster remedy that naming the stage's operation could make legal, or null
 * @param proof the result of running the chosen remedy, or null if it was not run
 */
public record FixResult(
        AnalyzeResult before,
        CountedStage stage,
        List<SimulatedRemedy> remedies,
        Map<RemedyKind, Growth.Payoff> payoffs,
        @Nullable SimulatedRemedy chosen,
        @Nullable SimulatedRemedy waiting,
        @Nullable Proof proof,
        @Nullable NextStep next,
        List<Warning> warnings)
        implements Result {
    public Operation operation() {
        return stage.operation();
    }

    /** Returns the files that apply a remedy. The first holds the code to paste into the driver or the query. */
    public List<CodeFile> code(SimulatedRemedy remedy) {
        return stage.spec().remedyCode().files(remedy.remedy(), stage.target(remedy.reducers()));
    }

    public Optional<Growth.Payoff> payoff(SimulatedRemedy remedy) {
        return Optional.ofNullable(payoffs.get(remedy.kind()));
    }

    public Assumptions assumptions() {
        return requireNonNull(before.assumptions());
    }

    public double secondsBefore() {
        return requireNonNull(before.phase().timing()).makespanSeconds();
    }

    public @Nullable TimeRange range(SimulatedRemedy remedy) {
        return requireNonNull(assumptions().pricing()).range(remedy.after(), remedy.makespanSeconds());
    }

    @Override
    public OptionalDouble gatedImbalance() {
        return chosen == null
                ? before.gatedImbalance()
                : OptionalDouble.of(requireNonNullElse(chosen.after().imbalance(), 1.0));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }

    /** Returns false only if a reducer is known not to fit its heap in that phase. */
    public boolean fits(ReducePhase phase) {
        return phase.fits(requireNonNull(assumptions().pricing()).heap());
    }

    public boolean reducerMerges() {
        return stage.target(1).reusesReducer();
    }

    public boolean canWrite(SimulatedRemedy remedy) {
        return stage.spec()
                .remedyCode()
                .obstacleTo(remedy.remedy(), operation())
                .isEmpty();
    }

    /** Returns the lines of the user's own text that the chosen remedy changes, or none if it has no such text. */
    public List<String> diff() {
        return chosen == null
                ? List.of()
                : stage.spec()
                        .remedyCode()
                        .original()
                        .map(text -> LineDiff.of(
                                text, requireNonNull(code(chosen).get(0).text())))
                        .orElse(List.of());
    }

    /** Returns whether the proof showed that the remedy changes the result. */
    @Override
    public boolean foundFault() {
        return proof != null && proof.outcome() == Proof.Outcome.DIFFERS;
    }
}
