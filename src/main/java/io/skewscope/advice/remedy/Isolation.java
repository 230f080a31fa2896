package io.skewscope.advice.remedy;

import io.skewscope.advice.tune.KeyedLoads;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.Key;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Assigns the heavy keys to reducers explicitly and hashes the rest. A key that fills a reducer gets a low-numbered one
 * to itself, so that it starts first. The other heavy keys go, heaviest first, wherever the load is least. Where the
 * job's partitioner keeps several keys together, its buckets take the place of keys.
 */
final class Isolation {
    /** A key below this share of a reducer's load is left to the hash. */
    private static final double HEAVY_SHARE = 0.05;

    private static final int MOST_BUCKETS = 300;

    /**
     * The heaviest keys or buckets that are to be placed.
     *
     * @param firstShared how many of them get a reducer to themselves
     */
    @SuppressWarnings("ArrayRecordComponent") // This record is never compared.
    private record Heavy(double[] loads, int firstShared) {
        static Heavy among(double[] heaviestFirst, RemedyContext context) {
            double total = context.keySummary.load();
            double left = total;
            int own = 0;
            while (own < Math.min(heaviestFirst.length, context.reducers - 1)
                    && heaviestFirst[own] >= left / (context.reducers - own)) {
                left -= heaviestFirst[own++];
            }
            // Where one key sets the makespan, only keys that could rival it are worth a line of code.
            double least = HEAVY_SHARE * Math.max(total / context.reducers, heaviestFirst[0]);
            int rivals = (int)
                    Arrays.stream(heaviestFirst).filter(load -> load >= least).count();
            return new Heavy(Arrays.copyOf(heaviestFirst, Math.max(own, rivals)), own);
        }

        /** Returns the partition of each, given the partitions' loads without them. */
        int[] placedAmong(double[] partitions) {
            int[] placed = new int[loads.length];
            for (int at = 0; at < loads.length; at++) {
                placed[at] = at < firstShared
                        ? at
                        : IntStream.range(0, partitions.length)
                                .reduce((lightest, next) -> partitions[next] < partitions[lightest] ? next : lightest)
                                .orElseThrow();
                partitions[placed[at]] += loads[at];
            }
            return placed;
        }
    }

    private Isolation() {}

    static Optional<SimulatedRemedy> propose(RemedyContext context) {
        Optional<PartitionerFactory> own = context.partitionerFor(RemedyCode::bucketed);
        return own.isPresent()
                ? ofBuckets(own.get(), context)
                : context.partitionerFor(RemedyCode::partitionerBesideRoutes)
                        .flatMap(others -> ofKeys(others, context));
    }

    private static Optional<SimulatedRemedy> ofKeys(PartitionerFactory others, RemedyContext context) {
        List<KeyLoad> top = context.keySummary.heaviest();
        Heavy heavy = Heavy.among(top.stream().mapToDouble(context::load).toArray(), context);
        List<Key> keys =
                top.stream().limit(heavy.loads.length).map(KeyLoad::key).toList();
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        Partitioner hash = others.forCount(context.reducers - heavy.firstShared);
        Partitioner rest = key -> heavy.firstShared + hash.partition(key);
        int[] partitions = heavy.placedAmong(context.loadsWithout(Set.copyOf(keys), rest));
        Map<Key, Integer> placed = new HashMap<>();
        List<Remedy.Route> routes = new ArrayList<>();
        for (int at = 0; at < partitions.length; at++) {
            placed.put(keys.get(at), partitions[at]);
            routes.add(new Remedy.Route(
                    keys.get(at), heavy.loads[at] / context.keySummary.load(), List.of(partitions[at])));
        }
        return Optional.of(simulated(
                new Remedy.Routes(routes, heavy.firstShared),
                key -> {
                    Integer partition = placed.get(key);
                    return partition != null ? partition : rest.partition(key);
                },
                context));
    }

    /** Returns empty if the job's partitioner can't deal keys into so many buckets. */
    private static Optional<SimulatedRemedy> ofBuckets(PartitionerFactory own, RemedyContext context) {
        List<double[]> dealt = new KeyedLoads(context.workload, own, context.cost.keyCost(), context.keySummary)
                .loads(new int[] {Remedy.Buckets.COUNT});
        if (dealt.isEmpty()) {
            return Optional.empty();
        }
        // Each partition's load includes what even an empty one fetches.
        double empty = Arrays.stream(dealt.get(0)).min().orElseThrow();
        double[] buckets = Arrays.stream(dealt.get(0)).map(load -> load - empty).toArray();
        List<Integer> top = IntStream.range(0, buckets.length)
                .boxed()
                .sorted(Comparator.comparingDouble(bucket -> -buckets[bucket]))
                .limit(MOST_BUCKETS)
                .toList();
        Heavy heavy =
                Heavy.among(top.stream().mapToDouble(bucket -> buckets[bucket]).toArray(), context);
        if (heavy.loads.length == 0) {
            return Optional.empty();
        }
        int[] partitionOf = new int[buckets.length];
        Arrays.setAll(partitionOf, bucket -> heavy.firstShared + bucket % (context.reducers - heavy.firstShared));
        top.subList(0, heavy.loads.length).forEach(bucket -> buckets[bucket] = 0);
        double[] loads = new double[context.reducers];
        IntStream.range(0, buckets.length).forEach(bucket -> loads[partitionOf[bucket]] += buckets[bucket]);
        int[] partitions = heavy.placedAmong(loads);
        Map<Integer, Integer> placed = new LinkedHashMap<>();
        for (int at = 0; at < partitions.length; at++) {
            placed.put(top.get(at), partitions[at]);
            partitionOf[top.get(at)] = partitions[at];
        }
        Partitioner dealer = own.forCount(buckets.length);
        return Optional.of(simulated(
                new Remedy.Buckets(placed, heavy.firstShared), key -> partitionOf[dealer.partition(key)], context));
    }

    private static SimulatedRemedy simulated(Remedy remedy, Partitioner partitioner, RemedyContext context) {
        return new SimulatedRemedy(RemedyKind.ISOLATE, remedy, context.simulate(Placement.by(partitioner)));
    }
}
