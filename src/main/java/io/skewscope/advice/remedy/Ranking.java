package io.skewscope.advice.remedy;

import io.skewscope.engine.remedy.Remedy;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Simulation;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Orders a stage's remedies, by their time or by their load. A remedy's load is that of its busiest slot, with the work that
 * it moves into other tasks. No rate and no overhead enters it, so it is the same on every machine and at every size.
 */
public final class Ranking {
    /** Remedies that are this close are tied, and the smaller change wins. */
    private static final double TIED = 1.02;

    public enum By {
        TIME,
        LOAD
    }

    public final By by;
    private final Simulation before;
    private final CostModel cost;
    private final boolean hasRealSize;
    private final CostModel ofLoads;
    private final double loadOfASecond;
    private final double loadBefore;
    private final Map<RemedyKind, Double> loads = new EnumMap<>(RemedyKind.class);

    /** {@code hasRealSize} is whether the user said how large the job is, so that a remedy must pay at that size. */
    public Ranking(By by, Simulation before, CostModel cost, boolean hasRealSize) {
        this.by = by;
        this.before = before;
        this.cost = cost;
        this.hasRealSize = hasRealSize;
        ofLoads = new CostModel(new Rate(cost.judgedUnit(), 1), 0, cost.slots(), cost.basis());
        double seconds =
                Arrays.stream(before.partitionLoads()).sum() / cost.rate().perSecond();
        loadOfASecond = seconds == 0 ? 0 : Arrays.stream(judged(before.phase())).sum() / seconds;
        loadBefore = ofLoads.makespanSeconds(judged(before.phase()), 1, 1);
    }

    private double[] judged(ReducePhase phase) {
        return phase.all(task -> task.load(cost.judgedUnit())).orElse(new double[0]);
    }

    /** Returns whether the input may be far smaller than the real job's, so that only loads tell. */
    boolean isOfATrial() {
        return by == By.LOAD && !hasRealSize;
    }

    public double loadBefore() {
        return loadBefore;
    }

    public double load(SimulatedRemedy remedy) {
        return loads.computeIfAbsent(remedy.kind(), any -> {
            SimulatedRemedy.Price price = remedy.price();
            double merging = price.secondStageSeconds() == 0
                    ? 0
                    : Math.max(0, price.secondStageSeconds() - cost.secondStageSeconds(0, remedy.reducers()));
            return ofLoads.makespanSeconds(judged(remedy.after()), 1, 1)
                    + loadOfASecond * (merging + price.mapSideSeconds() + price.elsewhereSeconds());
        });
    }

    /** Returns a remedy's time or load, as a share of that without it. */
    double share(SimulatedRemedy remedy) {
        return by == By.LOAD
                ? load(remedy) / loadBefore
                : remedy.makespanSeconds() / before.timing().makespanSeconds();
    }

    /** The sizes in a setting would not fit a larger job, so such a remedy must pay at this one's. */
    public boolean helps(SimulatedRemedy remedy) {
        boolean mustPayNow =
                hasRealSize || (remedy.remedy() instanceof Remedy.Settings settings && settings.dependOnSize());
        return share(remedy) <= SimulatedRemedy.WORTHWHILE
                && (!mustPayNow || remedy.helps(before.timing().makespanSeconds()));
    }

    /** A rewrite must be worthwhile beside a mere setting, and a second stage beside a remedy that needs none. */
    private double score(SimulatedRemedy remedy) {
        return share(remedy)
                * (remedy.remedy() instanceof Remedy.Settings ? SimulatedRemedy.WORTHWHILE : 1)
                / (by == By.LOAD && remedy.price().secondStageSeconds() > 0 ? SimulatedRemedy.WORTHWHILE : 1);
    }

    public List<SimulatedRemedy> bestFirst(List<SimulatedRemedy> remedies) {
        List<SimulatedRemedy> left = new ArrayList<>(remedies);
        left.sort(Comparator.comparing(SimulatedRemedy::kind));
        List<SimulatedRemedy> ranked = new ArrayList<>();
        while (!left.isEmpty()) {
            double best = left.stream().mapToDouble(this::score).min().orElseThrow();
            int first = IntStream.range(0, left.size())
                    .filter(at -> !(score(left.get(at)) > TIED * best))
                    .findFirst()
                    .orElseThrow();
            ranked.add(left.remove(first));
        }
        return ranked;
    }
}
