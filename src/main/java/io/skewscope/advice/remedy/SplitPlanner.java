package io.skewscope.advice.remedy;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import io.skewscope.model.load.LazyLists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the partitions over which each split key's records are spread: the lightest that the key can reach. */
final class SplitPlanner {
    /** A key gets the fewest pieces that bring its heaviest partition within this factor of the best possible. */
    private static final double CLOSE_ENOUGH = 1.03;

    /** Trying this many salts for each partition reaches all but about one partition in 3,000. */
    private static final int SALTS_FOR_A_PARTITION = 8;

    /** The most salts that generated SQL can list for one key. */
    private static final int WIDEST_IN_SQL = 1000;

    private SplitPlanner() {}

    /** Plans the splits for an engine where a generated partitioner can send a key to any partition. */
    static Salting.Plan routed(List<Salting.Split> splits, RemedyContext context) {
        Partitioner rest = context.partitionerFor(RemedyCode::partitionerBesideRoutes)
                .orElseThrow()
                .forCount(context.reducers);
        double[] loads = loadsWithout(splits, rest, context);
        Map<Key, Salting.Pieces> pieces = new HashMap<>();
        List<Remedy.Route> routes = new ArrayList<>();
        for (Salting.Split split : splits) {
            List<Integer> partitions = take(split, IntStream.range(0, loads.length), loads.length, loads, context);
            pieces.put(split.key(), new Salting.Pieces(split.piece(partitions.size()), partitions));
            routes.add(
                    new Remedy.Route(split.key(), context.load(split.whole()) / context.keySummary.load(), partitions));
        }
        return new Salting.Plan(pieces, rest, new Remedy.Routes(routes, 0));
    }

    /**
     * Plans the splits for SQL, where an int salt column is added to the key and the engine hashes both. That moves
     * every key, so the salts are picked by where the engine's real hash sends them.
     */
    static Salting.Plan salted(List<Salting.Split> splits, RemedyContext context) {
        Partitioner salted =
                context.partitionerFor(RemedyCode::withSaltColumn).orElseThrow().forCount(context.reducers);
        Partitioner rest = key -> salted.partition(withSalt(key, 0));
        double[] loads = loadsWithout(splits, rest, context);
        Map<Key, Salting.Pieces> pieces = new HashMap<>();
        Map<Key, List<Integer>> salts = new LinkedHashMap<>();
        for (Salting.Split split : splits) {
            Map<Integer, Integer> saltFor = new HashMap<>();
            for (int salt = 0; salt < SALTS_FOR_A_PARTITION * Math.min(context.reducers + 4, WIDEST_IN_SQL); salt++) {
                saltFor.putIfAbsent(salted.partition(withSalt(split.key(), salt)), salt);
            }
            List<Integer> partitions =
                    take(split, saltFor.keySet().stream().mapToInt(at -> at), WIDEST_IN_SQL, loads, context);
            pieces.put(split.key(), new Salting.Pieces(split.piece(partitions.size()), partitions));
            saltFor.keySet().retainAll(Set.copyOf(partitions));
            salts.put(split.key(), saltFor.values().stream().sorted().toList());
        }
        return new Salting.Plan(
                pieces, rest, new Remedy.Salts(salts, splits.get(0).ofOtherSide()));
    }

    private static double[] loadsWithout(List<Salting.Split> splits, Partitioner rest, RemedyContext context) {
        return context.loadsWithout(splits.stream().map(Salting.Split::key).collect(Collectors.toSet()), rest);
    }

    /** Adds the key's pieces to the loads, and returns their partitions in order. */
    private static List<Integer> take(
            Salting.Split split, IntStream reachable, int widest, double[] loads, RemedyContext context) {
        // A load is never negative, so its float bits sort in the same order as its value.
        int[] lightestFirst = reachable
                .mapToLong(at -> (long) Float.floatToIntBits((float) loads[at]) << Integer.SIZE | at)
                .sorted()
                .mapToInt(both -> (int) both)
                .toArray();
        int most = (int) Math.min(Math.min(widest, lightestFirst.length), split.records());
        IntToDoubleFunction peak = width -> loads[lightestFirst[width - 1]] + context.load(split.piece(width));
        double best = IntStream.rangeClosed(Math.min(2, most), most)
                .mapToDouble(peak)
                .min()
                .orElseThrow();
        double goal = CLOSE_ENOUGH
                * Math.max(
                        Math.max(best, context.keySummary.load() / loads.length),
                        Arrays.stream(loads).max().orElseThrow());
        int width = IntStream.rangeClosed(Math.min(2, most), most)
                .filter(tried -> peak.applyAsDouble(tried) <= goal)
                .findFirst()
                .orElseThrow();
        int[] partitions = Arrays.stream(lightestFirst, 0, width).sorted().toArray();
        double piece = context.load(split.piece(width));
        for (int partition : partitions) {
            loads[partition] += piece;
        }
        return LazyLists.list(width, at -> partitions[at]);
    }

    static Key withSalt(Key key, int salt) {
        List<@Nullable Key> values = Cells.unpack(key);
        values.add(Numbers.whole(salt));
        return Cells.pack(values);
    }
}
