package io.skewscope.advice.diagnose;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.diagnose.Remark.Adaptive.Splitting;
import io.skewscope.engine.Engine;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.history.run.JobRun;
import io.skewscope.job.CountedStage;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StagePlan;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether adaptive execution splits the heaviest partition and, if not, why. The rules follow Spark's
 * OptimizeSkewedJoin.
 */
public final class AdaptiveExecution {
    private AdaptiveExecution() {}

    /** Predicts the outcome for a simulated stage. Returns empty if adaptive execution is absent or turned off. */
    public static Optional<Remark.Adaptive> ofStage(CountedStage stage, Simulation simulation) {
        if (!stage.spec().engine().has(Engine.Trait.ADAPTS) || !stage.adaptive().enabled()) {
            return Optional.empty();
        }
        Adaptive settings = stage.adaptive();
        Optional<Operation.Join> join = stage.operation().asJoin();
        ReducePhase phase = simulation.phase();
        boolean mayNotJoin = !stage.operation().isKnown();
        ToDoubleFunction<Reducer> otherShare = reducer -> {
            TaskMetrics counters = reducer.counters();
            Long others = counters.otherRecords();
            return others == null ? 0 : others / Math.max(1.0, (double) requireNonNull(counters.records()));
        };
        boolean onOtherSide = otherShare.applyAsDouble(phase.reducers()
                        .get(phase.spread().map(Spread::heaviest).orElse(0)))
                > 0.5;
        double[] bytes = sideBytes(
                phase,
                reducer -> onOtherSide ? otherShare.applyAsDouble(reducer) : 1 - otherShare.applyAsDouble(reducer));
        Splitting outcome = obstacle(
                        mayNotJoin
                                ? JoinKind.INNER
                                : join.map(Operation.Join::kind).orElse(null),
                        join.filter(Operation.Join::isGroupedAfter).isPresent(),
                        onOtherSide,
                        settings)
                .orElse(bySize(bytes, phase, settings));
        return Optional.of(remark(outcome, bytes, phase, settings, false, mayNotJoin));
    }

    /** Explains the outcome in a real run. Returns empty if the log shows no adaptive execution of a hash shuffle. */
    static Optional<Remark.Adaptive> ofRun(JobRun run) {
        StagePlan plan = run.reading().plan();
        ReducePhase phase = run.phase();
        if (plan == null
                || !plan.adaptive().enabled()
                || plan.partitions() == null
                || phase.spread().isEmpty()) {
            return Optional.empty();
        }
        int heaviest = phase.spread().orElseThrow().heaviest();
        ToLongFunction<StagePlan.Read> ofHeaviest = read ->
                heaviest < read.taskRecords().size() ? read.taskRecords().get(heaviest) : 0;
        StagePlan.Read side = Collections.max(plan.reads(), Comparator.comparingLong(ofHeaviest));
        double[] bytes = sideBytes(
                phase,
                reducer -> reducer.partition() >= side.taskRecords().size()
                        ? 0
                        : side.taskRecords().get(reducer.partition())
                                / Math.max(1.0, (double)
                                        requireNonNull(reducer.counters().records())));
        Splitting bySize = bySize(bytes, phase, plan.adaptive());
        // Merged tasks hide the median partition and Spark uses rounded sizes, so the sizes here may not explain it.
        boolean unexplained = bySize == Splitting.SPLIT
                || (bySize == Splitting.TOO_NEAR_THE_MEDIAN && run.reading().renumbered());
        Splitting outcome = run.reading().split()
                ? Splitting.SPLIT
                : obstacle(plan.join(), plan.groupsByKey(), plan.reads().indexOf(side) > 0, plan.adaptive())
                        .orElse(unexplained ? Splitting.UNKNOWN : bySize);
        return Optional.of(remark(outcome, bytes, phase, plan.adaptive(), true, false));
    }

    private static Remark.Adaptive remark(
            Splitting outcome,
            double[] bytes,
            ReducePhase phase,
            Adaptive settings,
            boolean measured,
            boolean mayNotJoin) {
        return new Remark.Adaptive(
                outcome,
                bytes.length == 0 ? null : ofHeaviest(bytes, phase),
                settings.thresholdBytes(),
                settings.timesTheMedian(),
                measured,
                mayNotJoin);
    }

    private static Optional<Splitting> obstacle(
            @Nullable JoinKind join, boolean groupsAfter, boolean onOtherSide, Adaptive settings) {
        if (join == null) {
            return Optional.of(Splitting.NO_JOIN);
        }
        return Optional.ofNullable(
                !settings.splitsJoins()
                        ? Splitting.TURNED_OFF
                        : join == JoinKind.FULL_OUTER
                                ? Splitting.FULL_JOIN
                                : onOtherSide && join != JoinKind.INNER
                                        ? Splitting.OTHER_SIDE
                                        : groupsAfter && !settings.addsShuffles() ? Splitting.GROUPED_AFTER : null);
    }

    /** Estimates one side's bytes in each partition from its share of the records. Empty if bytes are unknown. */
    private static double[] sideBytes(ReducePhase phase, ToDoubleFunction<Reducer> share) {
        return phase.all(TaskMetrics::bytes)
                .map(all -> IntStream.range(0, all.length)
                        .mapToDouble(at ->
                                all[at] * share.applyAsDouble(phase.reducers().get(at)))
                        .toArray())
                .orElse(new double[0]);
    }

    private static double ofHeaviest(double[] bytes, ReducePhase phase) {
        return bytes[phase.spread().map(Spread::heaviest).orElse(0)];
    }

    private static Splitting bySize(double[] bytes, ReducePhase phase, Adaptive settings) {
        if (bytes.length == 0) {
            return Splitting.UNKNOWN;
        }
        double[] sorted = Arrays.stream(bytes).sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        double largest = ofHeaviest(bytes, phase);
        return largest <= settings.thresholdBytes()
                ? Splitting.TOO_SMALL
                : largest <= settings.timesTheMedian() * median ? Splitting.TOO_NEAR_THE_MEDIAN : Splitting.SPLIT;
    }
}
