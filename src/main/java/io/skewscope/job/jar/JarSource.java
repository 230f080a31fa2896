package io.skewscope.job.jar;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.ReducerFindings;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.model.plan.ReportedStage;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job that is specified by its own jar. Its reducers run on samples only to answer the questions. */
public record JarSource(JarRequest request, JobOverrides options, Set<ReducerFindings.Question> questions)
        implements JobSource {
    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        Program program = Program.of(request, questions, workspace);
        List<ChainedJob> jobs = program.jobs();
        Integer wanted = request.stage();
        if (wanted != null && wanted > jobs.size()) {
            throw new UserException(
                    "%s submitted %s, so there is no %s %s. %s",
                    request.jar(),
                    Figures.count(jobs.size(), "job"),
                    Setting.STAGE,
                    wanted,
                    program.stoppedBy().orElse(Message.of("They count from 1.")));
        }
        List<Stage> stages = jobs.stream()
                .filter(job -> wanted == null || job.number() == wanted)
                .<Stage>map(job -> new JarStage(program, job, options, workspace))
                .toList();
        List<Warning> stopped = program
                .stoppedBy()
                .filter(why -> wanted == null)
                .map(why -> Warning.of(
                        "The driver stopped after %s, so any later one is not measured. %s",
                        Figures.count(jobs.size(), "job"), why))
                .stream()
                .toList();
        return new Job(
                request.jar(),
                Engines.USUAL,
                stages,
                List.of(),
                wanted != null
                        ? ReportedStage.Scope.STAGE_ALONE
                        : stopped.isEmpty() ? ReportedStage.Scope.WHOLE_JOB : ReportedStage.Scope.PART_OF_JOB,
                Stream.concat(stopped.stream(), jobs.stream().flatMap(job -> job.oversizedSplit().stream()))
                        .toList());
    }

    @Override
    public JarSource timingReducers() {
        return asking(ReducerFindings.Question.COST);
    }

    @Override
    public JarSource forCounts() {
        return asking(ReducerFindings.Question.STATE);
    }

    @Override
    public JarSource forRemedies() {
        return forCounts().asking(ReducerFindings.Question.MERGING);
    }

    private JarSource asking(ReducerFindings.Question more) {
        return new JarSource(
                request,
                options,
                Stream.concat(questions.stream(), Stream.of(more)).collect(Collectors.toSet()));
    }

    /** Checks the run's engine and returns this source unchanged, since the jar defines all that a run could add. */
    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        run.requireEngine(Engines.USUAL, Setting.JAR, "a MapReduce job");
        return this;
    }

    @Override
    public JobSource forProfile(Counting where) {
        return where == Counting.LOCAL ? timingReducers().forRemedies() : this;
    }
}
