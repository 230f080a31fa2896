package io.skewscope.command;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Secrets;
import io.skewscope.command.result.NextStep;
import io.skewscope.history.DumpRequest;
import io.skewscope.history.Dumps;
import io.skewscope.history.read.StageChoice;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.JobRun;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.ProfileSource;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.RecordedSource;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job that is specified by the event log of a run whose keys were recorded. The log is read when the job is opened. */
public record RunSource(List<String> logs, @Nullable String stage, JobOverrides overrides)
        implements JobSource, ProfileSource {
    /** Returns the run's reported stage as a job, or empty if its keys were not recorded. */
    static Optional<RecordedSource> of(String name, JobRun run, JobOverrides overrides) {
        return run.recordedPlan().map(plan -> {
            ReportedStage reported = requireNonNull(run.stages());
            // One stage speaks for the whole job only if the run had no worse one.
            boolean isWorst = reported.ranking().worstFirst().get(0).id()
                    == reported.summary().id();
            return new RecordedSource(
                    name,
                    reported.summary().id(),
                    plan,
                    run.phase().all(TaskMetrics::outputRows),
                    isWorst || reported.scope() == ReportedStage.Scope.STAGE_ALONE
                            ? reported.scope()
                            : ReportedStage.Scope.PART_OF_JOB,
                    reported,
                    overrides);
        });
    }

    private RecordedSource read(Workspace workspace) {
        JobRun run = Dumps.read(
                new DumpRequest(
                        logs, null, stage == null ? StageChoice.Worst.BY_KEY : StageChoice.of(stage), null, null, null),
                workspace.sources(),
                workspace.progress());
        String name = Secrets.hidden(logs.get(0));
        return of(name, run, overrides).orElseThrow(() -> whyNot(name, run));
    }

    private static UserException whyNot(String name, JobRun run) {
        if (run.identity().form() != DumpForm.SPARK) {
            return new UserException(
                    "%s is not a Spark event log, which %s needs. `skewscope counters` explains this run.",
                    name, Setting.RUN);
        }
        StageLabel label = requireNonNull(run.stages()).summary().label();
        String stage = name + ": the keys of stage " + label.id() + " are unrecorded";
        if (label.kind() != StageLabel.Kind.BY_KEY) {
            return new UserException(
                    "%s, since it reads no hash shuffle. Pick another with %s; `skewscope counters` lists them.",
                    stage, Setting.STAGE);
        }
        if (Warning.Code.UNRECORDED_RDD.isIn(run.warnings())) {
            return new UserException(
                    "%s, since the recorder can't see an RDD's shuffles. Pass that stage's data instead, or pick another with %s.",
                    stage, Setting.STAGE);
        }
        return Warning.Code.UNRECORDED.isIn(run.warnings())
                ? new UserException("%s. If the recorder was switched off, a line in Spark's own log says why.", stage)
                : new UserException("%s. Run the job again with %s.", stage, NextStep.RecordKeys.FLAGS);
    }

    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        return read(workspace).open(reducers, workspace);
    }

    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        return this;
    }

    @Override
    public <R> R count(Counting where, Workspace workspace, Function<Counted, R> save) {
        return read(workspace).count(where, workspace, save);
    }
}
