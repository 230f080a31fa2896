package io.skewscope.command.result;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.engine.Engine;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The result of {@code analyze} and of {@code counters}. A figure that is unknown is null. */
public sealed interface AnalyzeResult extends Result permits Predicted, Measured, Unshuffled {
    Engine engine();

    ReducePhase phase();

    Diagnosis diagnosis();

    KeyFindings keys();

    /** Returns the stage among those of its job, or null if the source tells of no stages. */
    @Nullable
    ReportedStage stage();

    /** Returns the suggested next step, or null if this result is part of another. */
    @Nullable
    NextStep next();

    @Nullable
    Long totalRecords();

    @Nullable
    Long totalBytes();

    @Nullable
    Long distinctKeys();

    default @Nullable Double imbalance() {
        return phase().imbalance();
    }

    /** Returns the time that one of the job's stages lost or would lose. */
    default @Nullable Double lostSeconds(StageSummary one) {
        return one.loss() instanceof StageSummary.Lost lost ? lost.seconds() : null;
    }

    /** Returns all of the job's stages, the worst first. */
    default List<StageSummary> stages() {
        return stage() == null ? List.of() : stage().ranking().worstFirst();
    }

    default StageLabel.Kind stageKind() {
        return stage() == null
                ? StageLabel.Kind.BY_KEY
                : stage().summary().label().kind();
    }

    /** Returns whether the stage has one task whatever the number of reducers is set to. */
    default boolean isPlannedAsOneTask() {
        return stageKind() == StageLabel.Kind.TO_ONE || stageKind() == StageLabel.Kind.SCAN;
    }

    /** Returns the largest imbalance that the reported stage may have. */
    default double mostImbalance() {
        return requireNonNullElse(imbalance(), 1.0);
    }

    @Override
    default OptionalDouble gatedImbalance() {
        double own = mostImbalance();
        return diagnosis().verdict() == Verdict.INCONCLUSIVE || Double.isInfinite(own)
                ? OptionalDouble.empty()
                : OptionalDouble.of(stage() == null ? own : stage().greatestImbalance(own));
    }

    @Override
    default <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
