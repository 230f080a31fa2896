package io.skewscope.job;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.JobProperties;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.Workload;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose keys are counted, wherever they came from.
 *
 * @param otherSide of a join, if it is known
 * @param placements where each record was sent, if the partitioner was called for each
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
     * Where the records went, with that many reducers.
     *
     * @param someValues a few that came with them
     * @param groups how many each reducer would count, where only the job's comparators can tell; otherwise empty
     * @param bytes what each reducer would fetch, where Hadoop's own buffer wrote them; otherwise empty
     */
    public record Placements(
            int reducers, PlacedCounts placed, List<Key> someValues, List<Long> groups, List<Long> bytes) {}

    /** Where each record was sent, if that is known for this count. */
    public Optional<Placements> placementsAt(int reducers) {
        return Optional.ofNullable(placements).filter(known -> known.reducers == reducers);
    }

    public Workload workload() {
        return input.workload;
    }

    /** Whether one record may hold all of a key's values, so that only bytes tell the load. */
    public boolean collectsValues() {
        return input.facts
                .origin()
                .stagePlan()
                .filter(plan -> plan.combining() == PartialAggregation.COLLECTS)
                .isPresent();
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

    /** The size of a join's other side: as it is stored, or else as it would be shuffled. Empty where neither is known. */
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

    /** What generated code must know of this stage, to run it with that many reducers. */
    public RemedyCode.Target target(int reducers) {
        // An other side that was not given is taken to name its key alike.
        SourceTable own = input.facts.table();
        return new RemedyCode.Target(
                reducers,
                operation,
                own,
                otherSide != null
                        ? otherSide.facts.table()
                        : new SourceTable(null, own.keys(), own.pattern(), List.of()));
    }

    public boolean splitsKeys() {
        return placements != null && placements.placed.entries() > input.facts.distinctKeys();
    }

    /** Ask once the partitioner has been used, since a user's class reads its properties then. */
    public List<Warning> unreadProperties() {
        return properties.warnings(spec.partitioners().title());
    }
}
