package io.skewscope.job.data;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.input.Input;
import io.skewscope.input.request.InputRequest;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.JobSource;
import io.skewscope.job.JoinRequest;
import io.skewscope.job.OpenJob;
import io.skewscope.job.ShuffleRequest;
import io.skewscope.job.Workspace;
import io.skewscope.job.query.CountedQuery;
import io.skewscope.job.query.QueryJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job that is given by its data and the key's columns.
 *
 * @param runProperties those of a real run of it, which the user's own override
 */
public record DataSource(
        InputRequest input,
        PartitionRequest partitioning,
        ShuffleRequest shuffle,
        JoinRequest join,
        Map<String, String> runProperties)
        implements JobSource {
    public DataSource {
        if (!join.otherPaths().isEmpty() && shuffle.combiner()) {
            throw new UserException(
                    "A join needs every record of both sides, so they can't be combined. Leave out %s.",
                    Setting.COMBINER);
        }
    }

    @Override
    public OpenJob open(Workspace workspace) {
        JobProperties properties =
                new JobProperties(runProperties, workspace.sources().properties());
        Input opened = DataReader.open(this, properties, workspace);
        if (opened.savedQuery().isPresent()) {
            return new QueryJob(
                    asked -> CountedQuery.saved(
                            opened.name(), opened.savedQuery().orElseThrow()),
                    new JobOverrides(partitioning, shuffle, join),
                    workspace);
        }
        return opened.savedJob().isPresent()
                ? new ProfiledJob(opened, this, workspace)
                : new DataJob(opened, this, properties, workspace);
    }

    @Override
    public JobSource like(KnownRun run) {
        return planned(run).map(PlannedTables::source).orElse(this).withSettingsOf(run);
    }

    private Optional<PlannedTables> planned(KnownRun run) {
        return Optional.ofNullable(run.plan())
                .map(plan -> new PlannedTables(this, plan))
                .filter(PlannedTables::applies);
    }

    @Override
    public Optional<Warning> unfitFor(KnownRun run) {
        return planned(run).flatMap(PlannedTables::obstacle);
    }

    private DataSource withSettingsOf(KnownRun run) {
        Long maps = shuffle.maps() != null ? shuffle.maps() : run.maps();
        // The usual engine's partitioner is among the run's properties.
        boolean named = partitioning.partitioner() != null || run.engine().is(Engines.USUAL);
        return new DataSource(
                input,
                named ? partitioning : partitioning.withPartitioner(run.engine().usualPartitioner()),
                new ShuffleRequest(
                        shuffle.scale(),
                        shuffle.totalRecords(),
                        maps,
                        shuffle.combiner() || (run.hadCombiner() && maps != null),
                        shuffle.compressionRatio()),
                join,
                run.properties());
    }

    @Override
    public List<String> inputs() {
        return input.paths();
    }

    @Override
    public List<Argument> taughtBy(KnownRun run, Job job) {
        if (job.input().facts().run() != null || job.input().facts().query() != null) {
            return List.of();
        }
        List<Argument> taught = new ArrayList<>(job.spec().arguments());
        planned(run).map(PlannedTables::arguments).ifPresent(taught::addAll);
        taught.addAll(job.properties().readFromRun());
        if (run.maps() != null) {
            taught.add(Setting.MAPS.to(requireNonNull(job.workload().shuffle().maps())));
        }
        if (job.workload().shuffle().combiner()) {
            taught.add(Setting.COMBINER.on());
        }
        return taught;
    }
}
