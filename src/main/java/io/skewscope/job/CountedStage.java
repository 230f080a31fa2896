package io.skewscope.job;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.JobSettings;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.HeapUse;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.Shuffle;
import io.skewscope.model.load.Workload;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose keys have been counted, from any kind of source.
 *
 * @param otherSide the other side of a join, or null if there is none or it is unknown
 * @param placements the partition of each record, or null unless the partitioner was called for each record
 */
public record CountedStage(
        ShuffleSpec spec,
        Side input,
        @Nullable Side otherSide,
        Operation operation,
        @Nullable Placements placements,
        JobProperties properties,
        List<Warning> warnings) {

    public CountedStage {
        spec = operation.isJoin() ? spec.inAJoin() : spec;
    }

    public record Side(Workload workload, InputFacts facts) {}

    /**
     * The partitions that the records were sent to, for one number of reducers.
     *
     * @param someValues a few sample values from the records
     * @param groups the number of reduce groups in each partition if only the job's comparators can determine it, or
     *     else empty
     * @param bytes the bytes that each reducer would fetch if Hadoop's own buffer wrote them, or else empty
     */
    public record Placements(
            int reducers, PlacedCounts placed, List<Key> someValues, List<Long> groups, List<Long> bytes) {}

    /** Returns the partition of each record, if the records were placed for this number of reducers. */
    public Optional<Placements> placementsAt(int reducers) {
        return Optional.ofNullable(placements).filter(known -> known.reducers == reducers);
    }

    public Workload workload() {
        return input.workload;
    }

    /** Returns whether one record may hold all of a key's values, in which case only bytes measure the load. */
    public boolean collectsValues() {
        return input.facts
                .origin()
                .stagePlan()
                .filter(plan -> plan.combining() == PartialAggregation.COLLECTS)
                .isPresent();
    }

    /** Returns the job's properties, with those of the session that planned it. */
    public JobSettings settings() {
        JobSettings own = properties::get;
        return input.facts
                .origin()
                .stagePlan()
                .map(plan -> own.over(plan.session()::setting))
                .orElse(own);
    }

    public Adaptive adaptive() {
        return input.facts.origin().stagePlan().map(StagePlan::adaptive).orElseGet(() -> Adaptive.of(properties::get));
    }

    public CountedStage with(ShuffleSpec other) {
        return new CountedStage(other, input, otherSide, operation, placements, properties, warnings);
    }

    public List<Workload> workloads() {
        return otherSide == null ? List.of(input.workload) : List.of(input.workload, otherSide.workload);
    }

    /**
     * Returns the stored size of a join's other side, or else its shuffled size. The result is empty if neither is
     * known.
     */
    public Optional<Long> otherSideBytes() {
        if (otherSide == null) {
            return Optional.empty();
        }
        Workload other = otherSide.workload;
        return Optional.ofNullable(otherSide.facts.summary().totals().dataBytes())
                .or(() -> other.shuffle().bytesKnown()
                        ? Optional.of(Math.round(KeySummary.totals(other).bytes()))
                        : Optional.empty());
    }

    /** Returns what generated code must know about this stage to run it with the given number of reducers. */
    public RemedyCode.Target target(int reducers) {
        // If the other side was not given, its key columns are assumed to have the same names as the input's.
        SourceTable own = input.facts.table();
        return new RemedyCode.Target(
                reducers,
                spec.engine().countInCode(reducers),
                operation,
                own,
                otherSide != null
                        ? otherSide.facts.table()
                        : new SourceTable(null, own.keys(), own.pattern(), List.of(), null));
    }

    public boolean splitsKeys() {
        return placements != null && placements.placed.entries() > input.facts.distinctKeys();
    }

    /**
     * Warns of properties that nothing read. Call this after using the partitioner, since a user's class reads its
     * properties only then.
     */
    public List<Warning> unreadProperties() {
        return properties.warnings(spec.partitioners().title());
    }

    /**
     * Returns the work of the stage's maps, as counted, if it may be far more than they pass on. Data or a jar is often
     * tried on a part of the input, so its maps are taken to be at least as many as the reducers.
     */
    public StageSummary.Work maps(int reducers) {
        Origin origin = input.facts.origin();
        Shuffle shuffle = workload().shuffle();
        if (origin instanceof Origin.Query query) {
            return new StageSummary.Work(
                    query.maps().records() / shuffle.scale(), query.maps().tasks());
        }
        if (origin instanceof Origin.Maps ran) {
            return new StageSummary.Work(
                    (double) Math.max(ran.run().inputRecords(), ran.run().outputRecords()),
                    Math.max(reducers, Math.round(ran.run().mapsRun() * shuffle.scale())));
        }
        return shuffle.combiner()
                ? new StageSummary.Work(
                        (double) input.facts.summary().totals().records(),
                        Math.max(reducers, requireNonNullElse(shuffle.maps(), 1L)))
                : StageSummary.Work.NONE;
    }

    public CountedStage warning(List<Warning> more) {
        return new CountedStage(
                spec,
                input,
                otherSide,
                operation,
                placements,
                properties,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }

    /** Returns what a group costs the job's own reducer, if that was timed. */
    public Optional<GroupCost> groupCost() {
        return input.facts
                .origin()
                .timedReducer()
                .map(timed -> new GroupCost(
                        timed.groupSeconds(),
                        timed.recordSeconds(),
                        timed.growthSeconds(),
                        timed.exponent(),
                        timed.heap() == null
                                ? null
                                : new HeapUse(
                                        timed.heap().bytesPerRecord(),
                                        timed.heap().limitBytes(),
                                        timed.heap().isSet())));
    }
}
