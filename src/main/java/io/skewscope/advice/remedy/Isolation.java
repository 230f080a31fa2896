package io.skewscope.advice.remedy;

import static java.util.Objects.requireNonNull;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.Key;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.Placement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Assigns the heavy keys to reducers explicitly and hashes the rest. A key that fills a reducer gets a low-numbered one
 * to itself, so that it starts first. The other heavy keys go, heaviest first, wherever the load is least.
 */
final class Isolation {
    /** A key below this share of a reducer's load is left to the hash. */
    private static final double HEAVY_SHARE = 0.05;

    private Isolation() {}

    static Optional<SimulatedRemedy> propose(RemedyContext context) {
        PartitionerFactory others =
                context.partitionerFor(RemedyCode::partitionerBesideRoutes).orElse(null);
        if (others == null) {
            return Optional.empty();
        }
        List<KeyLoad> top = context.keySummary.heaviest();
        double total = context.keySummary.load();
        double left = total;
        int own = 0;
        while (own < Math.min(top.size(), context.reducers - 1)
                && context.load(top.get(own)) >= left / (context.reducers - own)) {
            left -= context.load(top.get(own++));
        }
        int firstShared = own;
        // Where one key sets the makespan, only keys that could rival it are worth a line of code.
        double least = HEAVY_SHARE * Math.max(total / context.reducers, context.load(top.get(0)));
        List<KeyLoad> heavy = IntStream.range(0, top.size())
                .filter(at -> at < firstShared || context.load(top.get(at)) >= least)
                .mapToObj(top::get)
                .toList();
        if (heavy.isEmpty()) {
            return Optional.empty();
        }
        Partitioner hash = others.forCount(context.reducers - firstShared);
        Partitioner rest = key -> firstShared + hash.partition(key);
        double[] loads = context.loadsWithout(heavy.stream().map(KeyLoad::key).collect(Collectors.toSet()), rest);
        Map<Key, Integer> placed = new LinkedHashMap<>();
        for (KeyLoad key : heavy) {
            int partition = placed.size() < firstShared
                    ? placed.size()
                    : IntStream.range(0, loads.length)
                            .reduce((lightest, next) -> loads[next] < loads[lightest] ? next : lightest)
                            .orElseThrow();
            loads[partition] += context.load(key);
            placed.put(key.key(), partition);
        }
        Simulation after = context.simulate(Placement.by(key -> {
            Integer partition = placed.get(key);
            return partition != null ? partition : rest.partition(key);
        }));
        List<Remedy.Route> routes = heavy.stream()
                .map(key -> new Remedy.Route(
                        key.key(), context.load(key) / total, List.of(requireNonNull(placed.get(key.key())))))
                .toList();

        return Optional.of(new SimulatedRemedy(
                RemedyKind.ISOLATE,
                new Remedy.Routes(routes, firstShared),
                after.phase(),
                SimulatedRemedy.Price.requiring(context.ifReplaced())));
    }
}
