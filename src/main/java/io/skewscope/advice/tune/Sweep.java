package io.skewscope.advice.tune;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.time.CostModel;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds the smallest reducer count within 5% of the best makespan, among those that keep the mean reducer within 5 GB.
 *
 * <p>No count can beat its total work spread perfectly, its waves of overhead, or its heaviest key. So after a first spread
 * of counts, only those are simulated whose bound leaves room to change the answer.
 */
public final class Sweep {
    public static final double TOLERANCE = 1.05;
    public static final double MOST_BYTES_EACH = 5e9;
    public static final double LEAST_BYTES_EACH = 1e9;

    /** Up to this many steps, every count is simulated, for the chart's sake. */
    private static final long CHEAP_STEPS = 20_000_000;

    private static final int FIRST_SPREAD = 12;
    private static final int FIRST_BATCH = 16;

    /** A share of all other keys' load. */
    private static final double MOST_BEHIND_A_HOT_KEY = 0.2;
    /** Partitions that are simulated in all; about half a minute's work. */
    private static final long MOST_PARTITIONS = 400_000_000;

    private static final long MOST_PARTITIONS_IN_A_PASS = 2_000_000;

    /**
     * What was found.
     *
     * @param sparesTheRest whether a smaller count was passed over, for putting the other keys behind a hot one
     * @param candidates every count that was simulated and is allowed, in order
     * @param leastCount the fewest reducers that keep the mean one within 5 GB
     * @param complete whether every count that could have won was simulated
     */
    public record Outcome(
            Candidate recommended,
            boolean sparesTheRest,
            Candidate fastest,
            List<Candidate> candidates,
            int leastCount,
            boolean complete) {
        public boolean smallEnough() {
            return recommended.reducers() >= leastCount;
        }

        /** Whether its reducers are too large, where those of other counts are not. */
        public boolean rulesOut(Candidate candidate) {
            return smallEnough() && candidate.reducers() < leastCount;
        }
    }

    private final LoadModel model;
    private final CostModel cost;
    private final NavigableMap<Integer, Candidate> simulated = new TreeMap<>();
    private long partitionsSimulated;

    public Sweep(LoadModel model, CostModel cost) {
        this.model = model;
        this.cost = cost;
    }

    /** Four waves, or as many as 1 GB each needs. */
    public int defaultMaxReducers() {
        return (int) Math.min(ReducePhase.MAX_REDUCERS, Math.max(4L * cost.slots(), countFor(LEAST_BYTES_EACH)));
    }

    /** The fewest reducers that keep the mean within that size; 1 where bytes are unknown. */
    public int countFor(double bytesEach) {
        Double bytes = model.size().bytes();
        return bytes == null ? 1 : (int) Math.max(1, Math.min(ReducePhase.MAX_REDUCERS, Math.ceil(bytes / bytesEach)));
    }

    /** Also simulates the counts that the caller will ask {@link #at}, in the same pass as the first. */
    public Outcome search(int maxReducers, List<Integer> alsoWanted) {
        return search(maxReducers, alsoWanted, Double.POSITIVE_INFINITY);
    }

    /** For a caller who draws no chart, and has a count that takes so long: the first spread leaves out what is surely slower. */
    public Outcome search(int maxReducers, List<Integer> alsoWanted, double secondsNow) {
        int[] allowed =
                IntStream.rangeClosed(1, maxReducers).filter(model::allows).toArray();
        if (allowed.length == 0) {
            throw new UserException(
                    "No count up to %s suits the pins or the partition file. Raise %s, or leave those out.",
                    maxReducers, Setting.MAX_REDUCERS);
        }
        int least = countFor(MOST_BYTES_EACH);
        boolean smallEnough = allowed[allowed.length - 1] >= least;
        int[] eligible = Arrays.stream(allowed)
                .filter(count -> count >= least || !smallEnough)
                .toArray();
        if (Arrays.stream(eligible).allMatch(count -> TOLERANCE * bound(count) >= secondsNow)) {
            // No count is much faster, so it is known already which the next rounds will ask about.
            model.expect(IntStream.concat(
                            Arrays.stream(eligible)
                                    .filter(count -> bound(count) <= TOLERANCE * secondsNow)
                                    .limit(FIRST_BATCH),
                            mostPromising(
                                    Arrays.stream(eligible).filter(count -> bound(count) < secondsNow), FIRST_BATCH))
                    .toArray());
        }
        simulate(IntStream.concat(
                firstSpread(allowed, eligible)
                        .filter(count -> count == eligible[0] || bound(count) <= TOLERANCE * secondsNow),
                alsoWanted.stream().mapToInt(count -> count).filter(model::allows)));
        for (int batch = FIRST_BATCH; ; batch = Math.min(2 * batch, 1024)) {
            List<Candidate> known = Arrays.stream(eligible)
                    .mapToObj(simulated::get)
                    .filter(Objects::nonNull)
                    .toList();
            Candidate fastest = known.stream()
                    .min(Comparator.comparingDouble(Candidate::makespanSeconds))
                    .orElseThrow(() -> new UserException(
                            "The partitioner fails at every count that was tried. `skewscope check` shows how."));
            Candidate chosen = known.stream()
                    .filter(one -> one.makespanSeconds() <= TOLERANCE * fastest.makespanSeconds())
                    .findFirst()
                    .orElseThrow();
            int[] open = open(Arrays.stream(eligible).filter(model::allows).toArray(), chosen, fastest, batch);
            if (open.length == 0 || partitionsSimulated > MOST_PARTITIONS) {
                Candidate spared = sparingTheRest(
                        chosen,
                        known.stream()
                                .filter(one -> one.makespanSeconds() <= TOLERANCE * fastest.makespanSeconds())
                                .toList());
                return new Outcome(
                        spared,
                        !spared.equals(chosen),
                        fastest,
                        List.copyOf(simulated.headMap(maxReducers, true).values()),
                        least,
                        open.length == 0);
            }
            simulate(Arrays.stream(open));
        }
    }

    /**
     * Beside a key of 100M records, one reducer is within 5% of the best for 1M others, and they all wait behind it. So where
     * much of the rest shares the hot key's partition, the count rises until only about one slot's share of it does.
     */
    private Candidate sparingTheRest(Candidate smallest, List<Candidate> asFast) {
        LoadModel.Size size = model.size();
        double rest = size.load() - size.heaviestKeyLoad();
        ToDoubleFunction<Candidate> behind =
                one -> (one.imbalance() * size.load() / one.reducers() - size.heaviestKeyLoad()) / rest;
        double fair = 1.25 / cost.slots();
        if (size.heaviestKeyLoad() <= rest
                || rest <= 0
                || behind.applyAsDouble(smallest) <= Math.max(MOST_BEHIND_A_HOT_KEY, fair)) {
            return smallest;
        }
        return asFast.stream()
                .filter(one -> behind.applyAsDouble(one) <= fair)
                .findFirst()
                .orElseGet(() -> Collections.min(asFast, Comparator.comparingDouble(behind)));
    }

    public Optional<Candidate> at(int reducers) {
        return Optional.ofNullable(simulated.get(reducers));
    }

    private IntStream firstSpread(int[] allowed, int[] eligible) {
        long most = allowed[allowed.length - 1];
        if (most * (model.size().keys() + most) <= CHEAP_STEPS) {
            return Arrays.stream(allowed);
        }
        IntStream geometric = IntStream.rangeClosed(0, FIRST_SPREAD)
                .map(step -> allowed[(int) Math.round(Math.pow(allowed.length, step / (double) FIRST_SPREAD)) - 1]);
        int firstWhole = Math.max(1, eligible[0] / cost.slots());
        IntStream waves = LongStream.range(firstWhole, firstWhole + 4L)
                .map(wave -> wave * cost.slots())
                .filter(count -> count <= most)
                .mapToInt(count -> (int) count)
                .filter(model::allows);
        return Stream.of(geometric, waves, IntStream.of(eligible[0])).flatMapToInt(counts -> counts);
    }

    private IntStream mostPromising(IntStream counts, int most) {
        return counts.boxed()
                .sorted(Comparator.comparingDouble(this::bound))
                .limit(most)
                .mapToInt(count -> count);
    }

    /** First the counts that might be so fast as to rule the chosen one out; then smaller ones that might do as well. */
    private int[] open(int[] eligible, Candidate chosen, Candidate fastest, int batch) {
        int[] faster = mostPromising(
                        Arrays.stream(eligible)
                                .filter(count -> TOLERANCE * bound(count) < chosen.makespanSeconds()
                                        && !simulated.containsKey(count)),
                        batch)
                .toArray();
        return faster.length > 0
                ? faster
                : Arrays.stream(eligible)
                        .filter(count -> count < chosen.reducers()
                                && bound(count) <= TOLERANCE * fastest.makespanSeconds()
                                && !simulated.containsKey(count))
                        .limit(batch)
                        .toArray();
    }

    /** A little less than the least, so that rounding rules no count out. */
    private double bound(int count) {
        LoadModel.Size size = model.size();
        return (1 - 1e-9)
                * (size.keys() == 0
                        ? cost.evenSeconds(size.load(), count)
                        : cost.leastSeconds(size.load(), size.heaviestKeyLoad(), count));
    }

    private void simulate(IntStream counts) {
        int[] all =
                counts.distinct().filter(count -> !simulated.containsKey(count)).toArray();
        for (int from = 0, to = 0; from < all.length; from = to) {
            for (long partitions = 0; to < all.length && partitions < MOST_PARTITIONS_IN_A_PASS; to++) {
                partitions += all[to];
                partitionsSimulated += all[to];
            }
            model.loads(Arrays.copyOfRange(all, from, to))
                    .forEach(loads -> simulated.put(loads.length, Candidate.of(loads, cost)));
        }
    }
}
