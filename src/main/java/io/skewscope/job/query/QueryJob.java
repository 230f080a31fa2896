package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.PartitionRequest;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.catalog.QueryShuffles;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.remedy.Change;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.input.profile.CountedStage;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.input.row.ReadSummary;
import io.skewscope.job.InputFacts;
import io.skewscope.job.Job;
import io.skewscope.job.JobOverrides;
import io.skewscope.job.OpenJob;
import io.skewscope.job.QueryFacts;
import io.skewscope.job.Workspace;
import io.skewscope.key.Carried;
import io.skewscope.key.Totals;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.Workload;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One stage of a query as a job. Its shuffle is known only once Spark has run, so the first question starts that. */
public final class QueryJob implements OpenJob {
    private final Function<@Nullable Integer, CountedQuery> counter;
    private final JobOverrides overrides;
    private final Workspace workspace;
    private @Nullable CountedQuery counted;

    /** The counter is given the count that the user asked for. */
    public QueryJob(Function<@Nullable Integer, CountedQuery> counter, JobOverrides overrides, Workspace workspace) {
        PartitionRequest own = overrides.partitioning();
        if (!requireNonNullElse(own.partitioner(), QueryShuffles.ENGINE.usualPartitioner())
                        .equals(QueryShuffles.ENGINE.usualPartitioner())
                || !own.key().types().isEmpty()
                || own.key().className() != null
                || !own.pins().isEmpty()
                || !overrides.join().otherPaths().isEmpty()
                || overrides.shuffle().combiner()) {
            throw new UserException(
                    "A query's plan gives its keys, its hash, its other side and what its maps combine. Leave out %s, %s, %s, %s and %s.",
                    Setting.PARTITIONER, Setting.KEY_TYPE, Setting.PIN, Setting.OTHER_SIDE, Setting.COMBINER);
        }
        this.counter = counter;
        this.overrides = overrides;
        this.workspace = workspace;
    }

    private CountedQuery counted(@Nullable Integer asked) {
        if (counted == null) {
            counted = counter.apply(asked);
        }
        return counted;
    }

    @Override
    public int reducers(@Nullable Integer asked) {
        SavedQuery reported = counted(asked).reported();
        if (reported != null && Objects.equals(asked, 0)) {
            throw new UserException("Only a Hadoop job can have 0 reducers. Pass %s 1 or more.", Setting.REDUCERS);
        }
        return reported == null
                ? 0
                : new JobProperties(Map.of(), Map.of())
                        .reducers(requireNonNullElse(asked, reported.stage().partitions()));
    }

    @Override
    public ShuffleSpec spec() {
        QueryFacts.Stage stage = counted(null).facts().stage();
        SavedQuery reported = counted(null).reported();
        return QueryShuffles.of(
                reported == null ? List.of("string") : reported.stage().types(),
                overrides
                        .partitioning()
                        .key()
                        .orInZone(stage == null ? null : stage.plan().timeZone())
                        .zone());
    }

    /** What a plan does not show, such as an aggregate after a repartition, the user may say. */
    @Override
    public Operation operation() {
        counted(null).requireKeys();
        StagePlan plan = requireNonNull(counted(null).facts().stage()).plan();
        return plan.join() == null
                        && !plan.keepsKeysTogether()
                        && overrides.join().operation() == Operation.AGGREGATE
                ? Operation.AGGREGATE
                : plan.operation();
    }

    @Override
    public Job countAndPlace(int reducers, Consumer<PartitionFailure> onFailure) {
        CountedQuery query = counted(reducers);
        if (reducers > 0) {
            return count();
        }
        InputFacts facts = new InputFacts(
                query.name(),
                Change.Table.UNNAMED,
                new ReadSummary(Totals.NONE, 0, 0, Set.of(), List.of()),
                0,
                0,
                null,
                query.facts());
        return new Job(
                spec(),
                new Job.Side(Workload.recordsOf(new KeyCounter(workspace.store()).finish()), facts),
                null,
                Operation.OTHER,
                null,
                new JobProperties(Map.of(), Map.of()),
                List.of());
    }

    @Override
    public Job count() {
        CountedQuery query = counted(null);
        StageShape shape = new StageShape(query.requireKeys());
        ShuffleSpec spec = spec();
        Totals own = shape.ownTotals();
        double compression = overrides.shuffle().compressionRatio() != 1
                ? overrides.shuffle().compressionRatio()
                : shape.stage.compression();
        Shuffle shuffle = new Shuffle(
                own.records() == 0 ? 1 : overrides.shuffle().resolve(own).scale(),
                shape.sides().mapToLong(CountedStage.Side::maps).sum(),
                shape.plan.combining() == StagePlan.Combining.NONE
                        ? Shuffle.Combining.NONE
                        : Shuffle.Combining.MEASURED,
                compression,
                true);
        Workload workload = new Workload(
                StageCounts.of(shape, spec.format(), query.name(), workspace.store()),
                key -> 0,
                shuffle,
                null,
                shape.isPaired(),
                new Workload.Bundles(
                        Carried::keysIn,
                        shape.keys.stream().mapToLong(key -> key.keys() - 1).sum()));
        List<CountedStage.Side> sides = shape.sides().toList();
        Job.Side other = !shape.isPaired()
                ? null
                : new Job.Side(
                        workload,
                        new InputFacts(
                                sides.stream()
                                        .skip(1)
                                        .map(side -> requireNonNullElse(side.table(), "the other side"))
                                        .collect(joining(" and ")),
                                table(sides.get(1), "other_table"),
                                new ReadSummary(shape.otherTotals(), 0, 0, Set.of(), List.of()),
                                workload.distinctKeys(),
                                0,
                                null));
        InputFacts facts = new InputFacts(
                query.name(),
                table(sides.get(0), "your_table"),
                new ReadSummary(own, 0, 0, Set.of(), List.of()),
                workload.distinctKeys(),
                0,
                null,
                query.facts());
        return new Job(
                spec,
                new Job.Side(workload, facts),
                other,
                operation(),
                null,
                new JobProperties(Map.of(), Map.of()),
                StageWarnings.of(query.facts(), shape),
                shape.plan);
    }

    private static Change.Table table(CountedStage.Side side, String placeholder) {
        return new Change.Table(requireNonNullElse(side.table(), placeholder), side.keySql(), null, side.columns());
    }

    @Override
    public void close() {}
}
