package io.skewscope.job.jar;

import io.skewscope.base.error.Setting;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.ProfileSource;
import io.skewscope.job.Workspace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job that is specified by its own jar. */
public record JarSource(JarRequest request, JobOverrides options) implements JobSource, ProfileSource {
    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        return Job.ofOneStage(request.jar(), start(workspace));
    }

    private JarStage start(Workspace workspace) {
        return new JarStage(new Program(request, workspace), options, workspace);
    }

    /** Checks the run's engine and returns this source unchanged, since the jar defines all that a run could add. */
    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        run.requireEngine(Engines.USUAL, Setting.JAR, "a MapReduce job");
        return this;
    }

    @Override
    public <R> R count(Counting where, Workspace workspace, Function<Counted, R> save) {
        return workspace.watchdog().supervise(() -> save.apply(start(workspace).profile(where)));
    }
}
