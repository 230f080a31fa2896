package io.skewscope.command.result;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.remedy.Growth;
import io.skewscope.advice.remedy.Proof;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.Safety;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.LineDiff;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.job.CountedStage;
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
 * @param safety the safety of each of those
 * @param payoffs the gains of the remedies that help only a larger job
 * @param chosen the remedy that the user requested, or else the fastest legal one if it saves at least 5% of the time
 * @param waiting a faster remedy that naming the stage's operation could make legal, or null
 * @param proofs the remedies that were run, in turn; only the last can have passed
 * @param gatedImbalance the whole job's imbalance under the chosen remedy, if that was asked for and is known
 */
public record FixResult(
        AnalyzeResult before,
        CountedStage stage,
        List<SimulatedRemedy> remedies,
        Map<RemedyKind, Safety> safety,
        Map<RemedyKind, Growth.Payoff> payoffs,
        @Nullable SimulatedRemedy chosen,
        @Nullable SimulatedRemedy waiting,
        List<Proof> proofs,
        @Override OptionalDouble gatedImbalance,
        @Nullable NextStep next,
        List<Warning> warnings)
        implements Result {
    public Operation operation() {
        return stage.operation();
    }

    public Safety safety(SimulatedRemedy remedy) {
        return requireNonNull(safety.get(remedy.kind()));
    }

    /** Returns the last proof, which is the chosen remedy's if it passed. */
    public Optional<Proof> proof() {
        return proofs.stream().reduce((earlier, later) -> later);
    }

    public List<Proof> refuted() {
        return proofs.stream().filter(proof -> !proof.passed()).toList();
    }

    /** Returns whether a remedy's code may be shown. After a proof, only a proved one's may. */
    public boolean offersCode(SimulatedRemedy remedy) {
        return proofs.isEmpty()
                ? safety(remedy).isLegal() && canWrite(remedy)
                : safety(remedy).level() == Safety.Level.PROVED;
    }

    /** Returns the files that apply a remedy. The first holds the code to paste into the driver or the query. */
    public List<CodeFile> code(SimulatedRemedy remedy) {
        RemedyCode.Target target = stage.target(remedy.reducers());
        return stage.spec()
                .remedyCode()
                .files(
                        remedy.remedy(),
                        safety(remedy).level() == Safety.Level.PROVED ? target.mergedByItsReducer() : target);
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

    /** Returns whether remedies were run, and none was proved. */
    @Override
    public boolean foundFault() {
        return !proofs.isEmpty() && chosen == null;
    }
}
