package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.catalog.QueryShuffles;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.JobWarning;
import io.skewscope.job.OpenJob;
import io.skewscope.job.ProfileSource;
import io.skewscope.job.QueryFacts;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.spark.Answer;
import io.skewscope.job.query.spark.Orders;
import io.skewscope.model.plan.StagePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job that is given by a file of SQL.
 *
 * @param stage its number; null for the worst, or for the one that is most like the run's
 */
public record QuerySource(
        String path,
        @Nullable Integer stage,
        JobOverrides overrides,
        @Nullable StagePlan run) implements JobSource, ProfileSource {
    @Override
    public OpenJob open(Workspace workspace) {
        Script script = Script.read(path, workspace.sources());
        return new QueryJob(asked -> count(script, asked, workspace), overrides, workspace);
    }

    private CountedQuery count(Script script, @Nullable Integer asked, Workspace workspace) {
        SparkSubmit spark = new SparkSubmit(workspace);
        try {
            Answer answer = spark.run(
                    script,
                    new Orders(script.texts(), stage, asked, workspace.guard().allowed()));
            answer.inputs().forEach(workspace.sources().uses()::mayRead);
            if (stage != null && stage > answer.stages()) {
                throw new UserException(
                        "%s has %s with a hash shuffle, numbered from 1, so there is no %s %s. Leave it out to list them.",
                        script.name(), Figures.count(answer.stages(), "stage"), Setting.STAGE, stage);
            }
            List<QueryFacts.Stage> stages = new ArrayList<>();
            Map<Integer, Double> distances = new HashMap<>();
            for (int id = 1; id <= answer.stages(); id++) {
                spark.stage(id).map(StageShape::new).ifPresent(shape -> {
                    stages.add(shape.summary(asked));
                    distances.put(shape.stage.id(), run == null ? 0 : shape.distanceTo(run));
                });
            }
            stages.sort(QueryFacts.Stage.WORST_FIRST);
            QueryFacts.Stage chosen = stages.stream()
                    .min(Comparator.comparingDouble(each -> distances.getOrDefault(each.id(), 0.0)))
                    .orElse(null);
            return new CountedQuery(
                    script.name(),
                    new QueryFacts(chosen, stages, answer.stages(), answer.broadcasts(), answer.otherShuffles()),
                    chosen == null ? null : spark.stage(chosen.id()).orElseThrow());
        } catch (IOException e) {
            throw new UserException(
                    Message.of(
                            "Spark can't be run: %s. Check SPARK_HOME, and that %s has room.",
                            UserException.reason(e), Setting.TEMP_DIR),
                    e);
        }
    }

    @Override
    public JobSource like(KnownRun known) {
        if (!known.engine().is(QueryShuffles.ENGINE)) {
            throw new UserException(
                    "%s is a query for Spark SQL, and this run is not one. Pass its input with %s instead.",
                    Setting.SQL, Setting.DATA);
        }
        return new QuerySource(path, stage, overrides, known.plan());
    }

    @Override
    public List<String> inputs() {
        return List.of();
    }

    @Override
    public List<Argument> taughtBy(KnownRun known, Job job) {
        QueryFacts facts = requireNonNull(job.input().facts().query());
        return facts.allStages() > 1
                ? List.of(Setting.STAGE.to(requireNonNull(facts.stage()).id()))
                : List.of();
    }

    @Override
    public <R> R count(Counting where, Workspace workspace, Function<Counted, R> save) {
        if (where != Counting.LOCAL) {
            throw new UserException(
                    "Spark counts a query wherever its own configuration says. Leave out %s.", Setting.ENGINE);
        }
        CountedQuery query = count(Script.read(path, workspace.sources()), null, workspace);
        SavedQuery saved = query.requireKeys();
        List<Warning> warnings = new ArrayList<>(StageWarnings.of(query.facts(), new StageShape(saved)));
        if (query.facts().stages().size() > 1) {
            warnings.add(new JobWarning.OneStageSaved(
                    saved.stage().id(), query.facts().allStages()));
        }
        return save.apply(new Counted(saved.header(), visitor -> {}, null, List.of(), warnings));
    }
}
