package io.skewscope.cli.option;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.query.QuerySource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options that give a Spark query, and pick a stage of the query or of a run. */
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

    @Option(
            names = "--sql",
            paramLabel = "FILE",
            order = 1,
            description = "Have your Spark plan this query and count its keys. Nothing is written.")
    public @Nullable String sql;

    @Option(
            names = "--stage",
            paramLabel = "ID",
            order = 5,
            description =
                    "Judge only this stage: a number for a query or a jar, or a run's stage by id or name. Default: all, and report the worst.")
    public @Nullable String stage;

    /** Returns the query as the job's source, or empty if no query was given. */
    public Optional<QuerySource> source(
            List<String> paths, InputOptions input, JarOptions jar, JobOverrides overrides) {
        if (sql == null && jar.jar == null && stage != null) {
            throw new UserException("--stage picks a stage of --sql or --jar. Pass one of those, or leave it out.");
        }
        if (sql != null
                && (!paths.isEmpty()
                        || input.isSet()
                        || jar.jar != null
                        || jar.mapSample != null
                        || jar.maxJobs != null)) {
            throw new UserException(
                    "With --sql the query names its own tables and keys. Leave out the input, --jar, --key and the other options for data.");
        }
        return Optional.ofNullable(sql).map(file -> new QuerySource(file, stageNumber(), overrides));
    }

    /** Returns the number of the query's or the jar's stage that the user chose, or null if none. */
    public @Nullable Integer stageNumber() {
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
        return any;
    }
}
