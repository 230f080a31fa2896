package io.skewscope.job.query;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.catalog.QueryShuffles;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.ProfileSource;
import io.skewscope.job.Workspace;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job that is specified by one stage of a real run, whose keys the run recorded.
 *
 * @param name the log's name in messages
 * @param taskOutputs the rows that each task's join gave, if every task has ended
 */
public record RecordedSource(
        String name,
        int stage,
        StagePlan plan,
        Optional<double[]> taskOutputs,
        ReportedStage.Scope scope,
        ReportedStage inRun,
        JobOverrides overrides)
        implements JobSource, ProfileSource {
    /** So many bundles spread the light keys evenly at any usual count. */
    private static final int BUNDLES = 50_400;

    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        QueryStage only = QueryStage.ofProfile(
                name, new RecordedStage(plan).saved(stage, taskOutputs, BUNDLES), overrides, workspace);
        return new Job(name, QueryShuffles.ENGINE, List.of(only), List.of(), scope, List.of(), inRun);
    }

    /** Counts the stage for the run's own number of partitions alone, which is far quicker. */
    public CountedStage asItRan(Workspace workspace) {
        return QueryStage.ofProfile(name, new RecordedStage(plan).saved(stage, taskOutputs, 1), overrides, workspace)
                .count();
    }

    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        return this;
    }

    @Override
    public <R> R count(Counting where, Workspace workspace, Function<Counted, R> save) {
        if (where != Counting.LOCAL) {
            throw new UserException("A recorded run has already counted its keys. Leave out %s.", Setting.ENGINE);
        }
        SavedQuery saved = new RecordedStage(plan).saved(stage, taskOutputs, BUNDLES);
        return save.apply(new Counted(
                saved.header(),
                visitor -> {},
                null,
                saved.stage().partitions(),
                List.of(),
                StageWarnings.of(new StageShape(saved), List.of())));
    }
}
