package io.skewscope.command.result;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.Engine;
import io.skewscope.job.CountedStage;
import io.skewscope.model.Calibration;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.HeapUse;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeBasis;
import io.skewscope.model.time.TimeRange;
import io.skewscope.model.time.TimingErrors;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cost model of a command.
 *
 * @param sizes the engine's costs for this job
 * @param calibration the fit that the model came from, if any
 * @param slotsFrom the sum that gave the slots, if they come from a cluster
 */
public record Pricing(
        CostModel cost,
        Engine.Costs sizes,
        @Nullable Calibration calibration,
        @Nullable Message slotsFrom) {
    public void requireLoadsKnown(CountedStage stage) {
        if (cost.unit() == LoadUnit.BYTES
                && stage.workloads().stream().anyMatch(side -> !side.shuffle().bytesKnown())) {
            throw new UserException(
                    "The rate is in bytes, and the input does not give its values' sizes. Pass %s, %s or %s, or a %s in records.",
                    Setting.BYTES, Setting.VALUE, Setting.VALUE_BYTES, Setting.RATE);
        }
    }

    /** Adds the merging of small partitions, if the stage's plan says that Spark will do it. */
    public Pricing merging(CountedStage stage) {
        return stage.input()
                .facts()
                .origin()
                .stagePlan()
                .filter(StagePlan::followsTheSetting)
                .flatMap(plan -> {
                    KeySummary keys = KeySummary.of(stage.workload(), cost.keyCost(), 1);
                    return Adaptive.merging(
                            plan.session()::setting,
                            cost.unit().of(keys.records(), keys.bytes()) / Math.max(1, keys.bytes()));
                })
                .map(rule -> new Pricing(cost.with(rule), sizes, calibration, slotsFrom))
                .orElse(this);
    }

    public Optional<GroupCost> timed() {
        return cost.keyCost() instanceof GroupCost timed ? Optional.of(timed) : Optional.empty();
    }

    /** Returns false only if a reducer is known not to fit its heap in that phase. */
    public boolean fits(ReducePhase phase) {
        return phase.fits(heap());
    }

    public @Nullable HeapUse heap() {
        return cost.keyCost().heap();
    }

    /** Returns the range around an estimated time, or null if times are assumed. */
    public @Nullable TimeRange range(Supplier<double[]> loads, double estimate) {
        if (cost.basis() == TimeBasis.ASSUMED) {
            return null;
        }
        double[] each = loads.get();
        TimeRange.Margins ofWork = timed().map(timed ->
                        TimingErrors.of(timed, Arrays.stream(each).max().orElse(0) / LoadUnit.MICROS))
                .or(() -> Optional.ofNullable(calibration).map(Calibration::margins))
                .orElseThrow();
        TimeRange.Margins ofOverhead = calibration == null
                ? ofWork
                : cost.overheadSeconds() == calibration.overheadSeconds()
                        ? calibration.margins()
                        : calibration.margins().withKnownOverhead();
        return TimeRange.of(
                each,
                cost,
                new TimeRange.Margins(
                        ofOverhead.lowOverhead(), ofOverhead.highOverhead(), ofWork.lowWork(), ofWork.highWork()),
                estimate);
    }

    public @Nullable TimeRange range(ReducePhase phase, double estimate) {
        return range(() -> phase.all(counters -> counters.load(cost.unit())).orElse(new double[0]), estimate);
    }
}
