package io.skewscope.cli.option;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.command.RunSource;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.data.DataSource;
import io.skewscope.job.query.QuerySource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options that give a Spark query or a recorded run, and pick a stage. */
public final class QueryOptions {
    static final IneffectiveOptions.Decided DECIDED = new IneffectiveOptions.Decided(
            "--sql",
            "Spark decides it",
            List.of(
                    "--key-separator",
                    "--null",
                    "--classpath",
                    "--maps",
                    "--partition-file",
                    "--sample-rate",
                    "--sample-size",
                    "--other-key"));

    static final IneffectiveOptions.Decided RECORDED =
            new IneffectiveOptions.Decided("--run", DECIDED.reason(), DECIDED.options());

    @Option(
            names = "--sql",
            paramLabel = "FILE",
            order = 1,
            description = "Have your Spark plan this query and count its keys. Nothing is written.")
    public @Nullable String sql;

    @Option(
            names = {"--var", "--hivevar"},
            paramLabel = "NAME=VALUE",
            order = 10,
            description = "The value of the query's $${NAME}. Repeatable.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--run",
            paramLabel = "LOG",
            order = 1,
            description = "Take the keys from the event log of a Spark job that ran with the recorder.")
    public @Nullable List<String> run;

    @Option(
            names = "--stage",
            paramLabel = "ID",
            order = 5,
            description = "Judge only this stage, by its number or a run's name for it. Default: all of them.")
    public @Nullable String stage;

    /** Returns whether a query or a recorded run was given. */
    public boolean namesAJob() {
        return sql != null || run != null;
    }

    /** Returns the job that the options give: a query, a recorded run, a jar, or else data. */
    public JobSource source(List<String> paths, InputOptions input, JarOptions jar, JobOverrides overrides) {
        if (!namesAJob() && jar.jar == null && stage != null) {
            throw new UserException(
                    "--stage picks a stage of --sql, --run or --jar. Pass one of those, or leave it out.");
        }
        if (sql == null && !variables.isEmpty()) {
            throw new UserException("--var gives a variable of --sql. Pass that too, or leave it out.");
        }
        if (sql != null && run != null) {
            throw new UserException("--sql and --run each give a job. Pass one of them.");
        }
        if (namesAJob()
                && (!paths.isEmpty()
                        || input.isSet()
                        || jar.jar != null
                        || jar.mapSample != null
                        || jar.maxJobs != null)) {
            throw new UserException((sql != null
                            ? "With --sql the query names its own tables and keys."
                            : "With --run the log has the keys.")
                    + " Leave out the input, --jar, --key and the other options for data.");
        }
        if (sql != null) {
            return new QuerySource(sql, null, variables, stageNumber(), overrides, Set.of());
        }
        if (run != null) {
            return new RunSource(run, stage, overrides);
        }
        return jar.source(paths, input, overrides, stageNumber())
                .orElseGet(() -> new DataSource(
                        input.request(paths),
                        overrides.partitioning(),
                        overrides.shuffle(),
                        overrides.join(),
                        DataSource.FromRun.NOTHING));
    }

    /** Returns the number of the query's or the jar's stage that the user chose, or null if none. */
    private @Nullable Integer stageNumber() {
        if (stage != null && !stage.matches("0*[1-9]\\d{0,8}")) {
            throw new UserException("--stage " + Printable.quoted(stage)
                    + " is not the number of a stage. They count from 1, and `skewscope analyze` lists them.");
        }
        return stage == null ? null : Integer.valueOf(stage);
    }

    /** Returns a copy without the stage, for a command whose {@code --stage} refers to a run and not to the query. */
    public QueryOptions withoutStage() {
        QueryOptions any = new QueryOptions();
        any.sql = sql;
        any.variables = variables;
        return any;
    }
}
