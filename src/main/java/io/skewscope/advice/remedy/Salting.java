package io.skewscope.advice.remedy;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.Key;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.Placement;
import io.skewscope.model.time.CostModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Splits keys over several partitions: those heavier than a partition's fair share, or the null keys. */
final class Salting {
    /**
     * Says which partitions the pieces of the split keys go to.
     *
     * @param rest places the keys that are not split
     */
    record Plan(Map<Key, Pieces> pieces, Partitioner rest, Remedy remedy) {}

    /** The load of each of a split key's equal pieces, and their partitions. */
    record Pieces(KeyLoad each, List<Integer> partitions) {}

    /**
     * A key to split.
     *
     * @param isNull whether the key matches nothing, so that the other side's records are spread with it, not copied
     * @param combined how many of the key's records a combiner turns into one
     * @param ofOtherSide whether it is a join's other side that is dealt out, and the input that is copied
     */
    record Split(KeyLoad whole, boolean isNull, double combined, boolean ofOtherSide) {
        Key key() {
            return whole.key();
        }

        /** Returns the records that can be dealt out, which limits the pieces, since one record can't be split. */
        double records() {
            return (isNull ? whole.records() : (ofOtherSide ? whole.swapped() : whole).ownRecords()) * combined;
        }

        /**
         * Returns the load of one of {@code width} pieces. A map partitions before it combines, so each piece is
         * combined separately and may be as large as the whole key was.
         */
        KeyLoad piece(int width) {
            double share = Math.min(1, combined / width);
            return isNull
                    ? whole.spread(share)
                    : ofOtherSide ? whole.swapped().piece(share).swapped() : whole.piece(share);
        }
    }

    /** Splitting a key helps only if the join's other side holds less than this share of the key's load. */
    private static final double MOST_LEFT_WHOLE = 0.9;

    private Salting() {}

    static Optional<SimulatedRemedy> propose(RemedyKind kind, RemedyContext context) {
        double fairShare = context.keySummary.load() / context.reducers;
        // A key that is hot by its records is split even where the groups' own time, as for a file each, hides it.
        double fairRecords = context.cost.unit() != context.cost.judgedUnit()
                ? context.keySummary.records() / context.reducers
                : Double.POSITIVE_INFINITY;
        boolean routes =
                context.partitionerFor(RemedyCode::partitionerBesideRoutes).isPresent();
        List<KeyLoad> heavy = context.keySummary.heaviest().stream()
                .filter(key -> context.load(key) > fairShare || key.records() > fairRecords)
                .toList();
        // One side of a join is split, which can't help a key whose load is all on the other.
        Predicate<KeyLoad> isOnThisSide = key -> key.joined() == null
                || (key.ownRecords() > 1 && context.load(key.piece(0)) < MOST_LEFT_WHOLE * context.load(key));
        boolean ofOtherSide = kind == RemedyKind.SALT
                && context.stage
                        .input()
                        .facts()
                        .origin()
                        .stagePlan()
                        .filter(plan -> plan.join() == JoinKind.LEFT_OUTER)
                        .isPresent()
                && heavy.stream().limit(1).anyMatch(isOnThisSide.negate());
        List<KeyLoad> keys = kind == RemedyKind.SPREAD_NULLS
                ? context.nullKeys()
                : heavy.stream()
                        .filter(key -> isOnThisSide.test(ofOtherSide ? key.swapped() : key))
                        .toList();
        if (keys.isEmpty()
                || !(routes
                        || context.partitionerFor(RemedyCode::withSaltColumn).isPresent())) {
            return Optional.empty();
        }
        ToDoubleFunction<KeyLoad> combined = context.combinedIntoOne(keys);
        List<Split> splits = keys.stream()
                .map(key -> new Split(
                        key, context.spec.format().isNull(key.key()), combined.applyAsDouble(key), ofOtherSide))
                .filter(split -> split.records() >= 2)
                .toList();
        if (splits.isEmpty()) {
            return Optional.empty();
        }
        Plan plan = routes ? SplitPlanner.routed(splits, context) : SplitPlanner.salted(splits, context);
        return Optional.of(new SimulatedRemedy(
                kind, plan.remedy, context.simulate(placement(plan)), price(kind, splits, plan, context)));
    }

    private static SimulatedRemedy.Price price(RemedyKind kind, List<Split> splits, Plan plan, RemedyContext context) {
        if (kind == RemedyKind.AGGREGATE_FIRST || splits.get(0).ofOtherSide) {
            // The rows are read a second time, for the hot keys' totals or salts.
            return new SimulatedRemedy.Price(
                    List.of(), 0, context.cost.mapSideSeconds(context.keySummary.load()), false);
        }
        if (kind == RemedyKind.REBALANCE) {
            return new SimulatedRemedy.Price(List.of(Requirement.Condition.NO_GROUPS), 0, 0, false);
        }
        int widest = plan.pieces.values().stream()
                .mapToInt(pieces -> pieces.partitions.size())
                .max()
                .orElseThrow();
        if (context.operation.isJoin()) {
            return joinPrice(context, splits.stream().allMatch(Split::isNull) ? 1 : widest);
        }
        return context.operation.merging() == Operation.Merging.NOT_NEEDED
                ? priceWithoutMerge(context.operation.copiedMapper(), widest)
                : mergePrice(context, plan);
    }

    /** The counts don't tell a job's mappers apart, so the copies of one's records are not priced. */
    private static SimulatedRemedy.Price priceWithoutMerge(@Nullable String copiedMapper, int copies) {
        Requirement ofTheReducer = copiedMapper == null
                ? Requirement.Condition.RECORDS_STAND_ALONE
                : new Requirement.Copies(copiedMapper, copies);
        return new SimulatedRemedy.Price(
                List.of(ofTheReducer, Requirement.Condition.KEY_IN_SEVERAL_FILES), 0, 0, copiedMapper != null);
    }

    private static Placement placement(Plan plan) {
        return (key, records, bytes, joined, loads) -> {
            Pieces pieces = plan.pieces.get(key);
            if (pieces == null) {
                loads.add(plan.rest.partition(key), key, records, bytes, joined);
            } else {
                KeyLoad each = pieces.each;
                pieces.partitions.forEach(
                        partition -> loads.add(partition, each.key(), each.records(), each.bytes(), each.joined()));
            }
        };
    }

    private static SimulatedRemedy.Price joinPrice(RemedyContext context, int copies) {
        if (copies == 1) {
            return new SimulatedRemedy.Price(List.of(Requirement.Condition.NULL_MATCHES_NOTHING), 0, 0, false);
        }
        boolean knowsOtherSide = context.workload.isJoined();
        return new SimulatedRemedy.Price(
                List.of(new Requirement.Replication(copies, knowsOtherSide)), 0, 0, !knowsOtherSide);
    }

    /** Prices the merge stage: a wave of maps, and then reducers that read one result for each key or piece. */
    private static SimulatedRemedy.Price mergePrice(RemedyContext context, Plan plan) {

        CostModel cost = context.cost;
        double partials = (double) context.workload.distinctKeys()
                + plan.pieces.values().stream()
                        .mapToInt(pieces -> pieces.partitions.size() - 1)
                        .sum();
        double load = partials * cost.keyCost().of(1, context.keySummary.bytes() / context.keySummary.records(), null);
        double seconds = cost.secondStageSeconds(load, context.reducers);
        List<Requirement> requires = new ArrayList<>(List.of(new Requirement.MergeStage(seconds)));
        if (context.operation instanceof Operation.DistinctCount) {
            requires.add(Requirement.Condition.VALUES_VARY);
        }
        return new SimulatedRemedy.Price(requires, seconds, 0, false);
    }
}
