package io.skewscope.job.query;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.catalog.QueryShuffles;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.Stage;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.spark.QueryArguments;
import io.skewscope.job.query.spark.QueryOutcome;
import io.skewscope.model.plan.ReportedStage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A job that is specified by a file of SQL. Opening it makes Spark plan the query and count its stages.
 *
 * @param stage the number of the only stage to count, or null for all
 */
public record QuerySource(
        String path,
        Map<String, String> variables,
        @Nullable Integer stage,
        JobOverrides overrides,
        Set<QueryArguments.Option> options)
        implements JobSource {

    @Override
    public Job open(@Nullable Integer reducers, Workspace workspace) {
        Script script = Script.read(path, workspace.sources()).with(variables);
        QueryStage.requirePlanDecides(overrides);
        SparkSubmit spark = new SparkSubmit(workspace);
        QueryOutcome.Counted outcome = withSpark(() ->
                spark.run(script, new QueryArguments.Count(stage, reducers, options), QueryOutcome.Counted.class));
        if (!outcome.isPlanned()) {
            return new Job(
                    script.name(),
                    QueryShuffles.ENGINE,
                    List.of(),
                    List.of(),
                    ReportedStage.Scope.PART_OF_JOB,
                    List.of());
        }
        boolean onlyByKey = options.contains(QueryArguments.Option.ONLY_BY_KEY);
        outcome.inputs().forEach(workspace.sources().uses()::mayRead);
        int counted = onlyByKey ? outcome.stagesByKey() : outcome.stages();
        if (stage != null && stage > counted) {
            throw new UserException(
                    "%s has %s%s, numbered from 1, so there is no %s %s. `skewscope analyze` without it lists them.",
                    script.name(),
                    Figures.count(counted, "stage"),
                    onlyByKey ? " with a hash shuffle" : "",
                    Setting.STAGE,
                    stage);
        }
        List<Warning> unjudged = outcome.unknownShuffles().stream()
                .map(shuffle -> Warning.of(
                        "The rows of %s can't be placed before a run. `skewscope counters` judges them from its event log.",
                        Printable.quoted(shuffle)))
                .toList();
        if (counted == 0 && !unjudged.isEmpty()) {
            throw new UserException("%s: %s", script.name(), unjudged.get(0).message());
        }
        QueryStage.Query query = new QueryStage.Query(
                script.name(),
                outcome.stages(),
                outcome.scannedRows() / (stage == null ? Math.max(1, counted) : 1),
                outcome.broadcasts(),
                overrides,
                workspace);
        return new Job(
                script.name(),
                QueryShuffles.ENGINE,
                IntStream.rangeClosed(1, counted)
                        .filter(id -> stage == null || stage == id)
                        .<Stage>mapToObj(id -> new QueryStage(
                                query,
                                () -> withSpark(() -> spark.stage(id)),
                                reducers,
                                withSpark(() -> spark.rewrites(id))
                                        .map(found -> new QueryStage.Source(script, found))
                                        .orElse(null)))
                        .toList(),
                outcome.broadcasts(),
                stage != null
                        ? ReportedStage.Scope.STAGE_ALONE
                        : unjudged.isEmpty() ? ReportedStage.Scope.WHOLE_JOB : ReportedStage.Scope.PART_OF_JOB,
                unjudged);
    }

    @Override
    public QuerySource withOnlyKeyedStages() {
        return with(QueryArguments.Option.ONLY_BY_KEY);
    }

    @Override
    public QuerySource forRemedies() {
        return with(QueryArguments.Option.REWRITE);
    }

    private QuerySource with(QueryArguments.Option option) {
        return new QuerySource(
                path,
                variables,
                stage,
                overrides,
                Stream.concat(options.stream(), Stream.of(option)).collect(Collectors.toSet()));
    }

    static <T> T withSpark(IOSupplier<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw new UserException(
                    Message.of(
                            "Spark can't be run: %s. Check SPARK_HOME, and that %s has room.",
                            UserException.reason(e), Setting.TEMP_DIR),
                    e);
        }
    }

    @Override
    public JobSource withSettingsFrom(KnownRun run) {
        run.requireEngine(QueryShuffles.ENGINE, Setting.SQL, "a query for Spark SQL");
        return this;
    }
}
