package io.skewscope.advice.tune;

import io.skewscope.engine.Engine;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.Spread;
import io.skewscope.model.time.CostModel;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The recommended reducer count, with the rules of thumb for comparison.
 *
 * @param noChoice whether the partitioner is set up for no other count
 * @param floor the key whose own time no count can beat, if that key is what limits the stage
 * @param avoid the count that equals the slots, if the hash spreads these keys badly over it
 */
public record CountAdvice(
        Sweep.Outcome outcome,
        int maxReducers,
        boolean noChoice,
        List<Rule> rules,
        @Nullable Floor floor,
        @Nullable Candidate avoid) {
    /** A count whose imbalance is this many times that of a nearby recommended count suits the hash badly. */
    private static final double RESONANCE = 1.4;

    public enum Thumb {
        ONE_WAVE,
        TWO_WAVES,
        LARGEST_REDUCERS,
        SMALLEST_REDUCERS
    }

    /** A rule of thumb, with the simulation of the count that it gives. */
    public record Rule(Thumb thumb, Candidate candidate) {}

    /** The key is null if only a run's loads tell of it. */
    public record Floor(@Nullable KeyLabel key, double seconds) {}

    /** Searches for the best count. {@code heaviest} is the heaviest key, or null if the keys are unknown. */
    public static CountAdvice of(
            LoadModel model, CostModel cost, Engine.Costs sizes, @Nullable Integer cap, @Nullable KeyLabel heaviest) {
        Sweep sweep = new Sweep(model, cost, sizes);
        Map<Thumb, Integer> ruleCounts = new EnumMap<>(Thumb.class);
        ruleCounts.put(Thumb.ONE_WAVE, (int) Math.max(1, Math.floor(0.95 * cost.slots() + 1e-9)));
        ruleCounts.put(Thumb.TWO_WAVES, (int) Math.min(ReducePhase.MAX_REDUCERS, Math.floor(1.75 * cost.slots())));
        if (model.size().bytes() != null) {
            ruleCounts.put(Thumb.LARGEST_REDUCERS, sweep.countFor(sizes.mostTaskBytes()));
            ruleCounts.put(Thumb.SMALLEST_REDUCERS, sweep.countFor(sizes.leastTaskBytes()));
        }
        int max = cap != null ? cap : sweep.defaultMaxReducers();
        Sweep.Outcome outcome = sweep.search(max, List.copyOf(ruleCounts.values()));
        List<Rule> rules = ruleCounts.entrySet().stream()
                .flatMap(
                        rule -> sweep.at(rule.getValue()).map(candidate -> new Rule(rule.getKey(), candidate)).stream())
                .toList();

        Candidate chosen = outcome.recommended();
        Floor floor = model.size().heaviestKeyLoad() == 0 ? null : floor(heaviest, model.size(), outcome, cost);
        boolean noChoice =
                IntStream.rangeClosed(1, max).noneMatch(count -> count != chosen.reducers() && model.allows(count));
        Candidate avoid = sweep.at(cost.slots())
                .filter(full -> floor == null
                        && !outcome.isTooShort(full)
                        && full.imbalance() >= Spread.SKEWED_FROM
                        && full.imbalance() >= RESONANCE * chosen.imbalance()
                        && chosen.reducers() >= 0.7 * full.reducers())
                .orElse(null);
        return new CountAdvice(outcome, max, noChoice, rules, floor, avoid);
    }

    private static @Nullable Floor floor(
            @Nullable KeyLabel heaviest, LoadModel.Size size, Sweep.Outcome outcome, CostModel cost) {
        double seconds = cost.seconds(size.heaviestKeyLoad());
        boolean holds = outcome.fastest().makespanSeconds() <= 1.2 * seconds
                && seconds >= 1.2 * cost.balancedSeconds(size.load());
        return holds ? new Floor(heaviest, seconds) : null;
    }
}
