package io.skewscope.command.result;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.TaskSummary;
import io.skewscope.job.Job;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.plan.TaskRanges;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeRange;
import io.skewscope.model.time.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code analyze} and of {@code counters}.
 *
 * @param stage the stage among those of its job, or null if the source tells of no stages
 * @param assumptions null for a real run without its data, and for a job without stages
 * @param measured the real run, or null for a simulation
 * @param next the suggested next step, or null if this result is part of another
 */
public record AnalyzeResult(
        Engine engine,
        ReducePhase phase,
        Diagnosis diagnosis,
        KeyFindings keys,
        @Nullable ReportedStage stage,
        @Nullable Assumptions assumptions,
        @Nullable Measured measured,
        @Nullable NextStep next,
        List<Warning> warnings)
        implements Result {

    /**
     * A real run, with the result of replaying its data.
     *
     * @param matchingPartitions how many reducers got exactly as many records in the replay as in the run; null if no
     *     replay compared them
     */
    public record Measured(
            JobRun run,
            @Nullable Integer matchingPartitions,
            @Nullable TaskRanges ranges) {}

    /**
     * Builds the result for a prediction of one of the job's stages. {@code next} is null if the result is part of
     * another.
     */
    public static AnalyzeResult simulated(
            ReportedStage stage,
            Prediction prediction,
            Diagnosis diagnosis,
            Pricing pricing,
            @Nullable NextStep next,
            List<Warning> warnings) {

        return new AnalyzeResult(
                prediction.stage().spec().engine(),
                prediction.phase(),
                diagnosis,
                prediction.keys(),
                stage,
                Assumptions.of(prediction.stage(), prediction.phase().reducers().size(), pricing),
                null,
                next,
                warnings);
    }

    /** Builds the result for a job that has no hash shuffle, or whose shuffles are unknown. */
    public static AnalyzeResult withoutStages(Job job) {
        Remark remark = new Remark.NoHashShuffle(job.name(), job.broadcasts(), job.isUnplanned());
        return new AnalyzeResult(
                job.engine(),
                ReducePhase.NONE,
                new Diagnosis(
                        job.isUnplanned() ? Verdict.INCONCLUSIVE : Verdict.NOT_APPLICABLE, List.of(), List.of(remark)),
                KeyFindings.NONE,
                null,
                null,
                null,
                job.isUnplanned() ? NextStep.Instruction.PASS_THE_SELECT : NextStep.Instruction.NOTHING_TO_FIX,
                List.of());
    }

    /** Returns the remark that the job has no hash shuffle, which is present only for a job without stages. */
    public Optional<Remark.NoHashShuffle> noShuffle() {
        return diagnosis.remark(Remark.NoHashShuffle.class);
    }

    /** Returns all of the job's stages, the worst first. */
    public List<StageSummary> stages() {
        return stage == null ? List.of() : stage.ranking().worstFirst();
    }

    public StageLabel.Kind stageKind() {
        return stage == null ? StageLabel.Kind.BY_KEY : stage.summary().label().kind();
    }

    /** Returns whether the stage has one task whatever the number of reducers is set to. */
    public boolean isPlannedAsOneTask() {
        return stageKind() == StageLabel.Kind.TO_ONE || stageKind() == StageLabel.Kind.SCAN;
    }

    /** Returns the time that one of the job's stages lost or would lose, or null if that is unknown. */
    public @Nullable Double lostSeconds(StageSummary one) {
        if (one.loss() instanceof StageSummary.Excess excess && assumptions != null && assumptions.pricing() != null) {
            Rate rate = assumptions.pricing().cost().rate();
            if (excess.seconds() != null || rate.unit() == LoadUnit.SECONDS) {
                return excess.seconds() == null ? null : assumptions.shuffle().scale() * excess.seconds();
            }
            return assumptions.shuffle().scale() * rate.unit().of(excess.records(), excess.bytes()) / rate.perSecond();
        }
        return one.loss() instanceof StageSummary.Lost lost ? lost.seconds() : null;
    }

    /** Returns whether adaptive execution splits the heaviest partition, or null if that is unknown or does not apply. */
    public @Nullable Boolean adaptiveSplit() {
        return diagnosis
                .remark(Remark.Adaptive.class)
                .map(Remark.Adaptive::splits)
                .orElse(null);
    }

    public @Nullable Long totalRecords() {
        if (measured != null) {
            return measured.run.total(TaskMetrics::records, HadoopCounter.REDUCE_INPUT_RECORDS);
        }
        return phase.all(TaskMetrics::records)
                .map(each -> Math.round(Arrays.stream(each).sum()))
                .orElse(assumptions == null ? 0 : assumptions.totalRecords());
    }

    /** Returns the range of the predicted time, or null unless this is a timed or calibrated simulation. */
    public @Nullable TimeRange range() {
        Pricing pricing = assumptions == null ? null : assumptions.pricing();
        Timing timing = phase.timing();
        return pricing == null || timing == null ? null : pricing.range(phase, timing.makespanSeconds());
    }

    public @Nullable Long totalBytes() {
        return measured != null
                ? measured.run.total(TaskMetrics::bytes, HadoopCounter.REDUCE_SHUFFLE_BYTES)
                : phase.all(TaskMetrics::bytes)
                        .map(each -> Math.round(Arrays.stream(each).sum()))
                        .orElse(null);
    }

    public @Nullable Long distinctKeys() {
        return measured != null
                ? measured.run.total(TaskMetrics::keys, HadoopCounter.REDUCE_INPUT_GROUPS)
                : assumptions != null && assumptions.input().hasKeys() ? Long.valueOf(keys.distinct()) : null;
    }

    /** Returns the imbalance, or null if the dump is incomplete, since the missing reducers could be the heavy ones. */
    public @Nullable Double imbalance() {
        return measured != null && !measured.run.whole() ? null : phase.imbalance();
    }

    /** Returns whether a reducer would not fit a heap that the job or the cluster sets. */
    @Override
    public boolean foundFault() {
        return diagnosis.causes().stream()
                .anyMatch(cause -> cause instanceof Cause.WouldRunOutOfMemory group
                        && group.heap().isSet());
    }

    /** If the dump gives only quantiles of the load, this returns the largest imbalance that they allow. */
    @Override
    public OptionalDouble gatedImbalance() {
        TaskSummary.Quantiles load =
                measured == null ? null : measured.run.summary().load();
        if (diagnosis.verdict() == Verdict.INCONCLUSIVE || (load != null && Double.isInfinite(load.mostImbalance()))) {
            return OptionalDouble.empty();
        }
        double own = load != null ? load.mostImbalance() : requireNonNullElse(imbalance(), 1.0);
        return OptionalDouble.of(stage == null ? own : stage.greatestImbalance(own));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
