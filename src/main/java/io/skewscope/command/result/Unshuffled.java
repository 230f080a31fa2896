package io.skewscope.command.result;

import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.job.Job;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.plan.ReportedStage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that has no stage to predict, since it has no shuffle or its shuffles are unknown. */
public record Unshuffled(@Override Engine engine, Remark.NoHashShuffle plan) implements AnalyzeResult {
    public static Unshuffled of(Job job) {
        return new Unshuffled(job.engine(), new Remark.NoHashShuffle(job.name(), job.broadcasts(), job.isUnplanned()));
    }

    @Override
    public Diagnosis diagnosis() {
        return new Diagnosis(
                plan.isUnplanned() ? Verdict.INCONCLUSIVE : Verdict.NOT_APPLICABLE, List.of(), List.of(plan));
    }

    @Override
    public NextStep next() {
        return plan.isUnplanned() ? NextStep.Instruction.PASS_THE_SELECT : NextStep.Instruction.NOTHING_TO_FIX;
    }

    @Override
    public ReducePhase phase() {
        return ReducePhase.NONE;
    }

    @Override
    public KeyFindings keys() {
        return KeyFindings.NONE;
    }

    @Override
    public @Nullable ReportedStage stage() {
        return null;
    }

    @Override
    public Long totalRecords() {
        return 0L;
    }

    @Override
    public @Nullable Long totalBytes() {
        return null;
    }

    @Override
    public @Nullable Long distinctKeys() {
        return null;
    }

    @Override
    public List<Warning> warnings() {
        return List.of();
    }
}
