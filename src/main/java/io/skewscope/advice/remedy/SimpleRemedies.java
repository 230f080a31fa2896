package io.skewscope.advice.remedy;

import io.skewscope.advice.tune.KeyedLoads;
import io.skewscope.advice.tune.Sweep;
import io.skewscope.engine.Engine;
import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.Recipe;
import io.skewscope.engine.remedy.Repairs;
import io.skewscope.key.Key;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Shuffle;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The remedies that are one setting of the job. */
final class SimpleRemedies {
    /** Hadoop's sampler holds its keys in memory, and so does every map. */
    private static final int LONGEST_SPLIT_POINT = 64 << 10;

    private SimpleRemedies() {}

    static Remedy reducerCount(RemedyContext job) {
        PartitionerFactory partitioning = job.spec.withCountFixed().partitioners();
        KeyedLoads loads = new KeyedLoads(job.workload, partitioning, job.cost.unit(), job.census);
        Sweep sweep = new Sweep(loads, job.cost);
        Sweep.Outcome outcome = sweep.search(
                Math.max(job.reducers, sweep.defaultMaxReducers()),
                List.of(job.reducers),
                job.before().timing().makespanSeconds());
        // A count that is merely smaller is no remedy.
        int count = (outcome.recommended().makespanSeconds()
                                <= job.before().timing().makespanSeconds()
                        ? outcome.recommended()
                        : outcome.fastest())
                .reducers();
        boolean asItIs = count == job.reducers
                && job.spec.repairs().hashOnceCountIsSet().isEmpty()
                && partitioning instanceof Hashed;
        Simulation after = asItIs ? job.before() : loads.simulation(count, job.cost);

        return new Remedy(
                RemedyKind.REDUCER_COUNT,
                new Action.SetCount(count, job.reducers),
                after.phase(),
                Remedy.Price.requiring(toSetCount(count, job)),
                Recipe.Plain.COUNT);
    }

    private static List<Requirement> toSetCount(int count, RemedyContext job) {
        if (job.spec.partitioners().ordersKeys() && count != job.reducers) {
            return List.of(Requirement.Plain.NEW_SPLIT_POINTS);
        }
        return job.spec.repairs().hashOnceCountIsSet().stream()
                .<Requirement>map(other -> new Requirement.OtherHash(other.name()))
                .toList();
    }

    static Optional<Remedy> rehash(RemedyContext job) {
        return job.can(Repairs::rehashed)
                .map(rehashed -> new Remedy(
                        RemedyKind.REHASH,
                        new Action.Rehash(),
                        job.simulate(Placement.by(rehashed.forCount(job.reducers)))
                                .phase(),
                        Remedy.Price.requiring(job.ifReplaced()),
                        Recipe.Plain.REHASH));
    }

    static Optional<Remedy> totalOrder(RemedyContext job) {
        return job.can(Repairs::sampledRanges)
                .filter(any ->
                        job.census.heaviest().stream().allMatch(key -> key.key().length() <= LONGEST_SPLIT_POINT))
                .map(order -> {
                    Partitioner ranges = order.fittedTo(
                                    job.inputCounts, job.workload.shuffle().scale(), Set.of())
                            .forCount(job.reducers);
                    return new Remedy(
                            RemedyKind.TOTAL_ORDER,
                            new Action.SampleRanges(),
                            job.simulate(Placement.by(ranges)).phase(),
                            Remedy.Price.requiring(job.spec.partitioners().ordersKeys() ? List.of() : job.ifReplaced()),
                            new Recipe.SplitPoints(ranges.splitPoints()));
                });
    }

    static Optional<Remedy> dropNulls(RemedyContext job) {
        List<Key> nulls = job.nullKeys().stream().map(KeyLoad::key).toList();
        if (nulls.isEmpty() || job.spec.engine().has(Engine.Trait.FILTERS_NULL_JOIN_KEYS)) {
            return Optional.empty();
        }
        Simulation after = job.simulate(Placement.by(job.current()).without(nulls::contains));
        return Optional.of(new Remedy(
                RemedyKind.DROP_NULLS,
                new Action.Drop(
                        job.nullKeys().stream().mapToDouble(KeyLoad::records).sum()),
                after.phase(),
                Remedy.Price.requiring(List.of(Requirement.Plain.INNER_JOIN)),
                new Recipe.Dropped(nulls)));
    }

    /** SQL engines combine of their own accord where they can, so there it is nothing to turn on. */
    static Optional<Remedy> combiner(RemedyContext job) {
        Shuffle shuffle = job.workload.shuffle();
        Engine engine = job.spec.engine();
        // A combiner joins equal keys only, and not those that a grouping comparator does.
        if (shuffle.combiner()
                || job.workload.paired()
                || job.spec.format().joinsKeys()
                || shuffle.maps() == null
                || engine.has(Engine.Trait.COMBINES_BY_ITSELF)) {
            return Optional.empty();
        }
        Simulation after = job.withCombiner();
        return Optional.of(new Remedy(
                RemedyKind.COMBINER,
                new Action.Combine(shuffle.maps()),
                after.phase(),
                inTheMaps(Requirement.Plain.AGGREGATE_IN_PARTS, job),
                Recipe.Plain.COMBINE));
    }

    static Optional<Remedy> mapJoin(RemedyContext job) {
        return Optional.ofNullable(job.broadcastBytes)
                .map(bytes -> new Remedy(
                        RemedyKind.MAP_JOIN,
                        new Action.Broadcast(bytes),
                        ReducePhase.simulated(List.of(), job.cost),
                        inTheMaps(Requirement.Plain.FITS_IN_MEMORY, job),
                        new Recipe.Broadcast(bytes)));
    }

    private static Remedy.Price inTheMaps(Requirement requirement, RemedyContext job) {
        return new Remedy.Price(List.of(requirement), 0, job.cost.mapSideSeconds(job.census.load()), false);
    }
}
