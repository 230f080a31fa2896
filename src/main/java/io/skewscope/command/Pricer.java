package io.skewscope.command;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.command.result.Pricing;
import io.skewscope.history.DumpRequest;
import io.skewscope.history.Dumps;
import io.skewscope.history.run.JobRun;
import io.skewscope.history.run.StageChoice;
import io.skewscope.history.run.StageRun;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Job;
import io.skewscope.job.Workspace;
import io.skewscope.model.Calibration;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeBasis;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a command's cost model. The user's own values come first, then what was measured, and then the defaults. */
public final class Pricer {

    /** What a command takes where neither the user nor a run tells. {@code slots} is null if it has no default for them. */
    record Defaults(double overheadSeconds, @Nullable Integer slots) {}

    private final TimeRequest asked;
    private final Rate usualRate;

    /** The runs to calibrate on by their dumps' names, without repeats of one run. */
    private final Map<String, StageRun> runs = new LinkedHashMap<>();

    /** Reads the runs at once, so that a mistake shows before the slow counting. */
    public Pricer(TimeRequest asked, Rate usualRate, Workspace workspace) {
        this.asked = asked;
        this.usualRate = usualRate;
        LoadUnit unit =
                asked.rate() != null ? asked.rate().unit() : usualRate.unit() == LoadUnit.BYTES ? LoadUnit.BYTES : null;
        Set<String> seen = new HashSet<>();
        for (String dump : asked.calibrationDumps()) {
            StageRun run = Dumps.read(
                    new DumpRequest(
                            List.of(dump), null, StageChoice.Worst.SHUFFLE, new JobRun.Measuring(unit, null, null)),
                    workspace.sources(),
                    workspace.progress());
            unit = run.phase().unit();
            if (seen.add(requireNonNullElse(run.identity().id(), dump))) {
                runs.put(dump, run);
            }
        }
    }

    /** Returns whether the user gave a rate, which makes timing the reducers needless. */
    boolean hasOwnRate() {
        return asked.rate() != null;
    }

    /** Fails unless the user or a run gives the slots. */
    void requireSlots() {
        if (runs.isEmpty()) {
            slotsOr(null);
        }
    }

    /** Returns the last of the runs to calibrate on. */
    Optional<StageRun> lastRun() {
        return runs.values().stream().reduce((earlier, later) -> later);
    }

    /** Prices a stage whose reducer is unknown. */
    Pricing byRate(Defaults defaults) {
        Rate rate = asked.rate();
        if (runs.isEmpty()) {
            return assumed(requireNonNullElse(rate, usualRate), defaults);
        }
        Calibration fit = pooled(
                (phase, dump) -> rate == null ? Calibration.of(phase, dump) : Calibration.atRate(phase, rate, dump));
        return calibrated(fit.rate(), fit, TimeBasis.CALIBRATED);
    }

    /** Prices a stage of a recorded run by that run's own tasks, unless the user gave other runs or they tell nothing. */
    Pricing of(CountedStage stage, Defaults defaults, Job.Run ran) {
        int slots = ran.place().summary().loss() instanceof StageSummary.Lost lost ? lost.slots() : 1;
        Calibration fit = runs.isEmpty()
                ? Calibration.toRepeat(
                                ran.tasks(),
                                slots,
                                stage.spec().engine().costs().overheadSeconds())
                        .orElse(null)
                : null;
        return fit == null
                ? of(stage, defaults)
                : calibrated(requireNonNullElse(asked.rate(), fit.rate()), fit, TimeBasis.CALIBRATED);
    }

    Pricing of(CountedStage stage, Defaults defaults) {
        GroupCost timed = stage.groupCost().filter(any -> asked.rate() == null).orElse(null);
        if (timed != null) {
            return timed(timed, stage, defaults);
        }
        // If one record may hold all of a key's values, only bytes measure the load.
        Pricing pricing = stage.collectsValues() && asked.rate() == null && runs.isEmpty()
                ? assumed(Rate.DEFAULT_BYTES, defaults)
                : byRate(defaults);
        pricing.requireLoadsKnown(stage);
        return pricing;
    }

    private Pricing timed(GroupCost cost, CountedStage stage, Defaults defaults) {
        if (runs.isEmpty()) {
            double start =
                    stage.input().facts().origin().timedReducer().orElseThrow().startSeconds();
            return new Pricing(
                    new CostModel(
                            Rate.of(cost),
                            requireNonNullElse(asked.overheadSeconds(), start),
                            slotsOr(defaults.slots),
                            TimeBasis.TIMED),
                    null);
        }
        KeySummary keys = KeySummary.of(stage.workload(), cost, 1);
        Function<LoadUnit, Double> size = unit -> unit.of(keys.records(), keys.bytes());
        Calibration fit = pooled((phase, dump) -> Calibration.besideTiming(
                phase, new Rate(phase.unit(), LoadUnit.MICROS * size.apply(phase.unit()) / keys.load()), dump));
        double shuffleSeconds = size.apply(fit.rate().unit()) / fit.rate().perSecond();
        return calibrated(Rate.of(cost.plusForEachRecord(shuffleSeconds / keys.records())), fit, TimeBasis.TIMED);
    }

    private Pricing assumed(Rate rate, Defaults defaults) {
        return new Pricing(
                new CostModel(
                        rate,
                        requireNonNullElse(asked.overheadSeconds(), defaults.overheadSeconds),
                        slotsOr(defaults.slots),
                        TimeBasis.ASSUMED),
                null);
    }

    private Calibration pooled(BiFunction<ReducePhase, String, Calibration> fit) {
        return Calibration.pooled(runs.entrySet().stream()
                .map(run -> fit.apply(run.getValue().phase(), run.getKey()))
                .toList());
    }

    private Pricing calibrated(Rate rate, Calibration fit, TimeBasis basis) {
        return new Pricing(
                new CostModel(
                        rate,
                        requireNonNullElse(asked.overheadSeconds(), fit.overheadSeconds()),
                        slotsOr(fit.slots()),
                        basis),
                fit);
    }

    private int slotsOr(@Nullable Integer fallback) {
        if (asked.slots() == null && fallback == null) {
            throw new UserException(
                    "Say how many reducers can run at once with %s, or take that from an earlier run with %s.",
                    Setting.SLOTS, Setting.CALIBRATE);
        }
        return requireNonNullElse(asked.slots(), fallback);
    }
}
