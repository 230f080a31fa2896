package io.skewscope.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.KeyEvidence;
import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.Warning;
import io.skewscope.command.result.Assumptions;
import io.skewscope.command.result.Caveat;
import io.skewscope.command.result.NextStep;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.history.run.JobRun;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.TaskRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of repeating a real run's partitioning on its data. Keys are named only if every task that can be compared
 * matches the simulation.
 *
 * @param evidence the keys' evidence for the diagnosis, or null if the replay did not match
 * @param ranges the hash partitions that each task read, if the replay matched a plan
 * @param next the {@code fix} command, with the settings learned from the run, or null if the replay did not match
 */
record Replay(
        @Nullable Integer matchingPartitions,
        @Nullable KeyEvidence evidence,
        KeyFindings keys,
        @Nullable TaskRanges ranges,
        @Nullable Assumptions assumptions,
        NextStep.@Nullable Rerun next,
        List<Warning> warnings) {
    static final Replay NONE = new Replay(null, null, KeyFindings.NONE, null, null, null, List.of());

    /** The result of one of the ways in which {@link TaskMatcher} matches partitions to tasks. */
    record Match(
            @Nullable Integer tasks,
            @Nullable Prediction onTasks,
            KeyFindings keys,
            @Nullable TaskRanges ranges) {
        static Match failed(int tasks) {
            return new Match(tasks, null, KeyFindings.NONE, null);
        }
    }

    static Replay of(JobRun run, JobSource source, int top, Workspace workspace) {
        JobSource.KnownRun known = known(run);
        Optional<Warning> obstacle = obstacle(run, known).or(() -> source.unfitFor(known));
        if (obstacle.isPresent()) {
            return new Replay(null, null, KeyFindings.NONE, null, null, null, List.of(obstacle.get()));
        }
        StagePlan plan = known.plan();
        int partitions = plan == null ? requireNonNull(run.phase().count()) : requireNonNull(plan.partitions());
        JobSource asRun = source.withSettingsFrom(known);
        CountedStage stage;
        Stage replayed;
        try (Job job = asRun.withOnlyKeyedStages().open(partitions, workspace)) {
            replayed = job.stageMatching(known);
            stage = replayed.countAndPlace(partitions);
        }
        TaskMatcher matcher = new TaskMatcher(run, stage, partitions, top);
        Match match = plan != null && run.reading().renumbered() ? matcher.byRanges(plan) : matcher.oneEach();
        if (match.onTasks == null
                && plan != null
                && plan.combining() != PartialAggregation.NONE
                && stage.otherSide() == null
                && stage.workload().shuffle().combining() != Shuffle.Combining.MEASURED) {
            match = matcher.beforeCombining(plan).orElse(match);
        }

        List<Warning> warnings = new ArrayList<>(stage.warnings());
        warnings.addAll(stage.unreadProperties());
        Assumptions assumptions = Assumptions.of(stage, partitions, null);
        Prediction matched = match.onTasks;
        if (matched == null) {
            warnings.add(new Caveat.ReplayDiffers(
                    requireNonNullElse(match.tasks, 0),
                    matcher.compared(),
                    run.engine(),
                    stage.input().facts().origin(),
                    plan != null));
            return new Replay(match.tasks, null, KeyFindings.NONE, null, assumptions, null, warnings);
        }
        if (matcher.compared() == 0) {
            warnings.add(Caveat.Limitation.REPLAY_IS_UNCHECKED);
        } else if (match.tasks == null) {
            warnings.add(Caveat.Limitation.MATCHED_BY_SIZE);
        }
        match.keys.undeclaredNull(run.phase()).map(Caveat.UndeclaredNull::new).ifPresent(warnings::add);
        List<Argument> taught = new ArrayList<>(List.of(Setting.REDUCERS.to(partitions)));
        taught.addAll(replayed.argumentsToRepeat(stage));
        TaskRanges ranges = match.ranges;
        return new Replay(
                match.tasks,
                matched.evidence(null, task -> ranges == null ? task : ranges.firstOf(task)),
                match.keys,
                ranges,
                assumptions,
                NextStep.Rerun.toFix(stage, asRun.inputs(), taught),
                warnings);
    }

    private static Optional<Warning> obstacle(JobRun run, JobSource.KnownRun known) {
        if (run.stages() != null && run.stages().summary().label().kind() != StageLabel.Kind.BY_KEY) {
            return Optional.of(Caveat.Limitation.NO_KEYS_TO_REPLAY);
        }
        if (run.phase().count() == null) {
            return Optional.of(Caveat.Limitation.COUNT_IS_UNKNOWN);
        }
        if (run.reading().inBatches()) {
            return Optional.of(Caveat.Limitation.BATCHES_NOT_REPLAYED);
        }
        if (run.reading().renumbered() && known.plan() == null) {
            return Optional.of(Caveat.Limitation.RENUMBERED_NOT_REPLAYED);
        }
        return run.phase().reducers().stream()
                                .allMatch(reducer -> reducer.counters().records() == null)
                        && run.troubled().stream().noneMatch(Reducer::failed)
                ? Optional.of(Caveat.Limitation.NOTHING_TO_REPLAY)
                : Optional.empty();
    }

    private static JobSource.KnownRun known(JobRun run) {
        JobRun.MapPhase maps = run.maps();
        StagePlan plan = run.reading().plan();
        boolean usable = plan != null
                && plan.partitions() != null
                && plan.partitions() <= ReducePhase.MAX_REDUCERS
                && (run.reading().renumbered()
                        || plan.partitions() == run.phase().reducers().size());
        return new JobSource.KnownRun(
                run.engine(),
                run.identity().name(),
                run.total(TaskMetrics::records, HadoopCounter.REDUCE_INPUT_RECORDS),
                run.properties(),
                maps == null || maps.count() < 1 ? null : Long.valueOf(maps.count()),
                run.hadCombiner(),
                usable ? plan : null);
    }
}
