package io.skewscope.advice.tune;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.Engine;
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
 * Finds the smallest reducer count within 5% of the best makespan, among those whose mean task is neither too large for
 * the engine nor too short to be worth its start.
 *
 * <p>A count's makespan is bounded below by its total work spread perfectly, its waves of overhead, and the heaviest
 * key. So after a first set of counts, the search simulates only counts whose bound leaves room to change the answer.
 */
public final class Sweep {
    public static final double TOLERANCE = 1.05;

    /** If simulating every count takes at most this many steps, all are simulated to give the chart more points. */
    private static final long CHEAP_STEPS = 20_000_000;

    private static final int FIRST_SPREAD = 12;
    private static final int FIRST_BATCH = 16;

    /** The share of the other keys' load that may sit on a hot key's partition before the count is raised. */
    private static final double MOST_BEHIND_A_HOT_KEY = 0.2;
    /** A task should work this many times as long as it takes to start, but need not pass a minute. */
    private static final double WORK_FOR_A_START = 6;

    private static final double ENOUGH_SECONDS = 60;

    /** So few tasks burden no cluster, however short they are. */
    private static final int A_FEW = 3;

    /** The search stops after simulating this many partitions in all, which takes a few seconds. */
    private static final long MOST_PARTITIONS = 30_000_000;

    private static final long MOST_PARTITIONS_IN_A_PASS = 1_000_000;

    /**
     * The result of a search.
     *
     * @param sparesTheRest whether a smaller count was rejected because it put the other keys behind a hot one
     * @param candidates every count that was simulated and is allowed, in ascending order
     * @param leastCount the fewest reducers that keep the mean reducer within the engine's limit
     * @param mostCount the most reducers that are each worth their start
     * @param complete whether every count that could have won was simulated
     */
    public record Outcome(
            Candidate recommended,
            boolean sparesTheRest,
            Candidate fastest,
            List<Candidate> candidates,
            int leastCount,
            int mostCount,
            boolean complete) {
        public boolean smallEnough() {
            return recommended.reducers() >= leastCount;
        }

        /** Returns whether the candidate's reducers are too large while the recommended count's are not. */
        public boolean isTooLarge(Candidate candidate) {
            return smallEnough() && candidate.reducers() < leastCount;
        }

        public boolean isTooShort(Candidate candidate) {
            return candidate.reducers() > mostCount;
        }
    }

    private final LoadModel model;
    private final CostModel cost;
    private final Engine.Costs sizes;
    private final NavigableMap<Integer, Candidate> simulated = new TreeMap<>();
    private long partitionsSimulated;

    public Sweep(LoadModel model, CostModel cost, Engine.Costs sizes) {
        this.sizes = sizes;
        this.model = model;
        this.cost = cost;
    }

    /** Returns enough reducers for four waves or for the engine's sizes, whichever is more. */
    public int defaultMaxReducers() {
        return (int) Math.min(ReducePhase.MAX_REDUCERS, Math.max(4L * cost.slots(), mostForTheBytes()));
    }

    /** Where tasks would otherwise be too large, there is room to fill their last wave. */
    private int mostForTheBytes() {
        int least = countFor(sizes.mostTaskBytes());
        return Math.max(countFor(sizes.leastTaskBytes()), least > cost.slots() ? least + cost.slots() : least);
    }

    /** Returns the most reducers that are each worth their start. An engine that merges small partitions has no such limit. */
    public int mostWorthStarting() {
        double work = model.size().load() / cost.rate().perSecond();
        return cost.merging() != null || cost.overheadSeconds() == 0
                ? ReducePhase.MAX_REDUCERS
                : (int) Math.max(Math.max(A_FEW, mostForTheBytes()), Math.ceil(work / leastWorkSeconds(cost)));
    }

    public static double leastWorkSeconds(CostModel cost) {
        return Math.min(ENOUGH_SECONDS, WORK_FOR_A_START * cost.overheadSeconds());
    }

    /** Returns the fewest reducers that keep the mean within {@code bytesEach}, or 1 if bytes are unknown. */
    public int countFor(double bytesEach) {
        Double bytes = model.size().bytes();
        return bytes == null ? 1 : (int) Math.max(1, Math.min(ReducePhase.MAX_REDUCERS, Math.ceil(bytes / bytesEach)));
    }

    /** Searches the counts. The first pass also simulates {@code alsoWanted}, for later calls to {@link #at}. */
    public Outcome search(int maxReducers, List<Integer> alsoWanted) {
        return search(maxReducers, alsoWanted, Double.POSITIVE_INFINITY, 1);
    }

    /**
     * Searches for a job whose own count takes {@code secondsNow}. Fewer reducers than it has are never too many, and the
     * first pass skips the counts that are surely slower.
     */
    public Outcome improve(int reducers, double secondsNow) {
        return search(Math.max(reducers, defaultMaxReducers()), List.of(reducers), secondsNow, reducers);
    }

    private Outcome search(int maxReducers, List<Integer> alsoWanted, double secondsNow, int reducersNow) {
        int[] allowed =
                IntStream.rangeClosed(1, maxReducers).filter(model::allows).toArray();
        if (allowed.length == 0) {
            throw new UserException(
                    "No count up to %s suits the pins or the partition file. Raise %s, or leave those out.",
                    maxReducers, Setting.MAX_REDUCERS);
        }
        int least = countFor(sizes.mostTaskBytes());
        boolean smallEnough = allowed[allowed.length - 1] >= least;
        int[] large = Arrays.stream(allowed)
                .filter(count -> count >= least || !smallEnough)
                .toArray();
        int most = Math.max(Math.max(large[0], reducersNow), mostWorthStarting());
        int[] eligible = Arrays.stream(large).filter(count -> count <= most).toArray();
        if (Arrays.stream(eligible).allMatch(count -> TOLERANCE * bound(count) >= secondsNow)) {
            // No count can be much faster, so the counts that the next rounds will need are already known.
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
            List<Candidate> asFast = known.stream()
                    .filter(one -> one.makespanSeconds() <= TOLERANCE * fastest.makespanSeconds())
                    .toList();
            Candidate chosen = asFast.get(0);
            int[] open = open(Arrays.stream(eligible).filter(model::allows).toArray(), chosen, fastest, batch);
            if (open.length == 0 || partitionsSimulated > MOST_PARTITIONS) {
                Candidate spared = sparingTheRest(chosen, asFast);
                return new Outcome(
                        spared,
                        !spared.equals(chosen),
                        fastest,
                        List.copyOf(simulated.headMap(maxReducers, true).values()),
                        least,
                        most,
                        open.length == 0);
            }
            simulate(Arrays.stream(open));
        }
    }

    /**
     * Raises the count if much of the other load shares the hot key's partition, until only about one slot's share
     * does. Otherwise, with a key of 100M records and 1M others, one reducer would be within 5% of the best, and all
     * the other keys would wait behind the hot one.
     */
    private Candidate sparingTheRest(Candidate smallest, List<Candidate> asFast) {
        LoadModel.Size size = model.size();
        double rest = size.load() - size.heaviestKeyLoad();
        ToDoubleFunction<Candidate> behind = one -> (one.heaviestLoad() - size.heaviestKeyLoad()) / rest;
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
        return Stream.of(geometric, waves, IntStream.of(eligible[0], eligible[eligible.length - 1]))
                .flatMapToInt(counts -> counts);
    }

    private IntStream mostPromising(IntStream counts, int most) {
        return counts.boxed()
                .sorted(Comparator.comparingDouble(this::bound))
                .limit(most)
                .mapToInt(count -> count);
    }

    /**
     * Returns the next counts to simulate: those that might be fast enough to rule out the chosen one, or else smaller
     * ones that might do as well.
     */
    private int[] open(int[] eligible, Candidate chosen, Candidate fastest, int batch) {
        int[] faster = Arrays.stream(eligible)
                .filter(count -> TOLERANCE * bound(count) < chosen.makespanSeconds() && !simulated.containsKey(count))
                .toArray();
        int[] smaller = Arrays.stream(eligible)
                .filter(count -> count < chosen.reducers()
                        && bound(count) <= TOLERANCE * fastest.makespanSeconds()
                        && !simulated.containsKey(count))
                .toArray();
        int[] all = IntStream.concat(Arrays.stream(faster), Arrays.stream(smaller))
                .distinct()
                .sorted()
                .toArray();
        long partitions = Arrays.stream(all).asLongStream().sum();
        if (partitions > MOST_PARTITIONS) {
            // Not all of them can be tried, so the tries are spread over the whole range.
            int tries = (int) Math.max(1, Math.min(batch, all.length * MOST_PARTITIONS / 4 / partitions));
            return IntStream.range(0, tries)
                    .map(at -> all[(int) ((at + 0.5) * all.length / tries)])
                    .toArray();
        }
        return (faster.length > 0
                        ? mostPromising(Arrays.stream(faster), batch)
                        : Arrays.stream(smaller).limit(batch))
                .toArray();
    }

    /** Returns a lower bound on a count's makespan, reduced slightly so that rounding rules no count out. */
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
            List<double[]> work = model.loads(Arrays.copyOfRange(all, from, to));
            List<double[]> judged = model.judged(work);
            for (int at = 0; at < work.size(); at++) {
                simulated.put(
                        work.get(at).length,
                        Candidate.of(work.get(at), judged.get(at), cost, model.secondsElsewhere(work.get(at).length)));
            }
        }
    }
}
