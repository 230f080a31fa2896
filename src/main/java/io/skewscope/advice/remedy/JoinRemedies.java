package io.skewscope.advice.remedy;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.key.Key;
import io.skewscope.model.load.JoinLoad;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.Placement;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Simulates the remedies for a join that only its plan shows to be possible. */
final class JoinRemedies {
    private JoinRemedies() {}

    /** Each map still sends one row for a key. The first half of the DISTINCT is priced as a combiner is. */
    static Optional<SimulatedRemedy> distinctKeys(RemedyContext context) {
        Partitioner current = context.current();
        double maps = (double) requireNonNullElse(context.workload.shuffle().maps(), 1L);
        Placement distinct = (key, records, bytes, joined, loads) -> {
            // A bucket stands for many keys, whose repeats are not known.
            double kept = joined == null || context.workload.buckets().keysIn().applyAsLong(key) > 0
                    ? 1
                    : Math.min(1, maps / joined.otherRecords());
            KeyLoad left = new KeyLoad(key, 0, records, bytes, joined)
                    .swapped()
                    .piece(kept)
                    .swapped();
            loads.add(
                    current.partition(key),
                    key,
                    left.records(),
                    left.bytes(),
                    joined == null
                            ? null
                            : new JoinLoad(
                                    kept * joined.otherRecords(), kept * joined.otherBytes(), joined.outputRows()));
        };
        return Optional.of(new SimulatedRemedy(
                        RemedyKind.AGGREGATE_FIRST,
                        new Remedy.DistinctKeys(),
                        context.simulate(distinct),
                        new SimulatedRemedy.Price(
                                List.of(), 0, context.cost.mapSideSeconds(context.keySummary.load()), false)))
                .filter(any -> context.workload.isJoined());
    }

    /** Spark deals out the null keys of an outer or an anti join itself, once it is told to. */
    static Optional<SimulatedRemedy> sparksOwnSpreading(RemedyContext context) {
        boolean applies = context.stage
                .input()
                .facts()
                .origin()
                .stagePlan()
                .filter(plan -> plan.session().canSpreadNulls()
                        && plan.join() != null
                        && plan.join().keepsUnmatched()
                        && plan.join() != JoinKind.EXISTENCE)
                .isPresent();
        Set<Key> nulls = context.nullKeys().stream().map(KeyLoad::key).collect(Collectors.toSet());
        if (!applies
                || context.nullKeys().stream()
                        .noneMatch(key -> context.load(key) > context.keySummary.load() / context.reducers)) {
            return Optional.empty();
        }
        Placement hashed = Placement.by(context.current());
        Placement spread = (key, records, bytes, joined, loads) -> {
            if (nulls.contains(key)) {
                KeyLoad each = new KeyLoad(key, 0, records, bytes, joined).spread(1.0 / context.reducers);
                IntStream.range(0, context.reducers)
                        .forEach(partition -> loads.add(partition, key, each.records(), each.bytes(), each.joined()));
            } else {
                hashed.place(key, records, bytes, joined, loads);
            }
        };
        return Optional.of(new SimulatedRemedy(
                RemedyKind.SPREAD_NULLS,
                new Remedy.Settings(Map.of(StagePlan.Session.SPREADS_NULLS, "true")),
                context.simulate(spread)));
    }
}
