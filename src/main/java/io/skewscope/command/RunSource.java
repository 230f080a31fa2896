package io.skewscope.command;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Secrets;
import io.skewscope.command.result.NextStep;
import io.skewscope.engine.catalog.QueryShuffles;
import io.skewscope.history.DumpRequest;
import io.skewscope.history.Dumps;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.StageChoice;
import io.skewscope.history.run.StageRun;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.QueryStage;
import io.skewscope.model.plan.PlannedKeys;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job that is specified by the event log of a run whose keys were recorded. The log is read when the job is opened. */
public record RunSource(List<String> logs, @Nullable String stage, JobOverrides overrides) implements JobSource {
    /** So many hash buckets spread the light keys evenly at any usual count. */
    private static final int BUCKETS = 50_400;

    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        StageRun run = Dumps.read(
                new DumpRequest(
                        logs,
                        null,
                        stage == null ? StageChoice.Worst.BY_KEY : StageChoice.of(stage),
                        JobRun.Measuring.AS_DUMPED),
                workspace.sources(),
                workspace.progress());
        String name = Secrets.hidden(logs.get(0));
        ReportedStage reported = run.stages();
        if (reported == null || !run.identity().form().has(DumpForm.Trait.MAY_HAVE_KEYS)) {
            throw new UserException(
                    "%s is not a Spark event log, which %s needs. `skewscope counters` explains this run.",
                    name, Setting.RUN);
        }
        PlannedKeys keys = run.recordedKeys(BUCKETS)
                .orElseThrow(() -> whyNot(name, reported.summary().label(), run.warnings()));
        // One stage speaks for the whole job only if the run had no worse one.
        boolean isWorst = reported.ranking().worstFirst().get(0).id() == keys.id();
        return new Job(
                name,
                QueryShuffles.ENGINE,
                List.of(QueryStage.of(
                        name, keys, reported.ranking().rowsBeside(reported.summary()), overrides, workspace)),
                List.of(),
                isWorst || reported.scope() == ReportedStage.Scope.STAGE_ALONE
                        ? reported.scope()
                        : ReportedStage.Scope.PART_OF_JOB,
                List.of(),
                new Job.Run(reported, run.phase()));
    }

    private static UserException whyNot(String name, StageLabel label, List<Warning> warnings) {
        String stage = name + ": the keys of stage " + label.id() + " are unrecorded";
        if (label.kind() != StageLabel.Kind.BY_KEY) {
            return new UserException(
                    "%s, since it reads no hash shuffle. Pick another with %s; `skewscope counters` lists them.",
                    stage, Setting.STAGE);
        }
        if (Warning.Code.UNRECORDED_RDD.isIn(warnings)) {
            return new UserException(
                    "%s, since the recorder can't see an RDD's shuffles. Pass that stage's data instead, or pick another with %s.",
                    stage, Setting.STAGE);
        }
        return Warning.Code.UNRECORDED.isIn(warnings)
                ? new UserException("%s. If the recorder was switched off, a line in Spark's own log says why.", stage)
                : new UserException("%s. Run the job again with %s.", stage, NextStep.RecordKeys.FLAGS);
    }

    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        return this;
    }
}
