package io.skewscope.command;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.command.result.Pricing;
import io.skewscope.engine.Engine;
import io.skewscope.engine.JobSettings;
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
import io.skewscope.model.time.Cluster;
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

    /** A model's parts, before the user's own values replace them. */
    private record Found(
            Rate rate,
            Defaults defaults,
            TimeBasis basis,
            @Nullable Calibration fit) {
        Found(Rate rate, Calibration fit, TimeBasis basis) {
            this(rate, new Defaults(fit.overheadSeconds(), fit.slots()), basis, fit);
        }
    }

    private final TimeRequest asked;
    private final Rate usualRate;
    private final @Nullable Cluster cluster;
    private final JobSettings typed;

    /** The runs to calibrate on by their dumps' names, without repeats of one run. */
    private final Map<String, StageRun> runs = new LinkedHashMap<>();

    /** Reads the runs and asks the cluster at once, so that a mistake shows before the slow counting. */
    public Pricer(TimeRequest asked, Rate usualRate, Workspace workspace) {
        this.asked = asked;
        this.usualRate = usualRate;
        cluster = asked.slots().cluster().orElse(null);
        typed = workspace.properties()::get;
        LoadUnit unit =
                asked.rate() != null ? asked.rate().unit() : usualRate.unit() == LoadUnit.BYTES ? LoadUnit.BYTES : null;
        Set<String> seen = new HashSet<>();
        for (String dump : asked.calibrationDumps()) {
            StageRun run = Dumps.read(
                    new DumpRequest(List.of(dump), null, StageChoice.Worst.SHUFFLE, JobRun.Measuring.in(unit)),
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
        if (runs.isEmpty() && !asked.slots().isGiven()) {
            throw noSlots();
        }
    }

    /** Returns the last of the runs to calibrate on. */
    Optional<StageRun> lastRun() {
        return runs.values().stream().reduce((earlier, later) -> later);
    }

    /** Prices a stage whose keys are unknown. */
    Pricing of(Engine engine, double compressionRatio) {
        return priced(
                byRate(new Defaults(engine.costs().overheadSeconds(), null)),
                engine,
                JobSettings.of(Map.of()),
                compressionRatio);
    }

    /** Prices a stage. One of a recorded run is priced by that run's own tasks, unless the user gave other runs. */
    Pricing of(CountedStage stage, Defaults defaults, Job.@Nullable Run ran) {
        Found found = Optional.ofNullable(ran)
                .filter(any -> runs.isEmpty())
                .flatMap(run -> Calibration.toRepeat(
                        run.tasks(),
                        run.place().summary().loss() instanceof StageSummary.Lost lost ? lost.slots() : 1,
                        stage.spec().engine().costs().overheadSeconds()))
                .map(fit -> new Found(requireNonNullElse(asked.rate(), fit.rate()), fit, TimeBasis.CALIBRATED))
                .orElseGet(() -> predicted(stage, defaults));
        Pricing pricing = priced(
                found,
                stage.spec().engine(),
                stage.settings(),
                stage.workload().shuffle().compressionRatio());
        pricing.requireLoadsKnown(stage);
        return pricing;
    }

    private Found predicted(CountedStage stage, Defaults defaults) {
        if (asked.rate() == null && stage.groupCost().isPresent()) {
            return timed(stage.groupCost().orElseThrow(), stage, defaults);
        }
        // If one record may hold all of a key's values, only bytes measure the load.
        return stage.collectsValues() && asked.rate() == null && runs.isEmpty()
                ? new Found(Rate.DEFAULT_BYTES, defaults, TimeBasis.ASSUMED, null)
                : byRate(defaults);
    }

    private Found byRate(Defaults defaults) {
        Rate rate = asked.rate();
        if (runs.isEmpty()) {
            return new Found(requireNonNullElse(rate, usualRate), defaults, TimeBasis.ASSUMED, null);
        }
        Calibration fit = pooled(
                (phase, dump) -> rate == null ? Calibration.of(phase, dump) : Calibration.atRate(phase, rate, dump));
        return new Found(fit.rate(), fit, TimeBasis.CALIBRATED);
    }

    /** A task that was timed here started no container, so advice takes the engine's overhead for it. */
    private Found timed(GroupCost cost, CountedStage stage, Defaults defaults) {
        if (runs.isEmpty()) {
            double start =
                    stage.input().facts().origin().timedReducer().orElseThrow().startSeconds();
            return new Found(
                    Rate.of(cost),
                    new Defaults(Math.max(start, defaults.overheadSeconds), defaults.slots),
                    TimeBasis.TIMED,
                    null);
        }
        KeySummary keys = KeySummary.of(stage.workload(), cost, 1);
        Function<LoadUnit, Double> size = unit -> unit.of(keys.records(), keys.bytes());
        Calibration fit = pooled((phase, dump) -> Calibration.besideTiming(
                phase, new Rate(phase.unit(), LoadUnit.MICROS * size.apply(phase.unit()) / keys.load()), dump));
        double shuffleSeconds = size.apply(fit.rate().unit()) / fit.rate().perSecond();
        return new Found(Rate.of(cost.plusForEachRecord(shuffleSeconds / keys.records())), fit, TimeBasis.TIMED);
    }

    private Calibration pooled(BiFunction<ReducePhase, String, Calibration> fit) {
        return Calibration.pooled(runs.entrySet().stream()
                .map(run -> fit.apply(run.getValue().phase(), run.getKey()))
                .toList());
    }

    private Pricing priced(Found found, Engine engine, JobSettings own, double compressionRatio) {
        JobSettings job = typed.over(own).over(lastRun().map(StageRun::settings).orElse(JobSettings.of(Map.of())));
        Optional<Cluster.SlotCount> counted = Optional.ofNullable(cluster)
                .map(known -> known.slots(engine.costs().container(), job));
        int slots = counted.map(Cluster.SlotCount::slots)
                .or(() -> Optional.ofNullable(asked.slots().slots()))
                .or(() -> Optional.ofNullable(found.defaults.slots))
                .orElseThrow(Pricer::noSlots);
        return new Pricing(
                new CostModel(
                        found.rate,
                        requireNonNullElse(asked.overheadSeconds(), found.defaults.overheadSeconds),
                        slots,
                        found.basis),
                engine.costs().of(job, compressionRatio),
                found.fit,
                counted.map(Cluster.SlotCount::sum).orElse(null));
    }

    private static UserException noSlots() {
        return new UserException(
                "Say where the job runs: with %s URL; with %s, %s and %s; with %s, for how many reducers run at once; or with %s and an earlier run.",
                Setting.CLUSTER,
                Setting.NODES,
                Setting.NODE_MEMORY,
                Setting.NODE_CORES,
                Setting.SLOTS,
                Setting.CALIBRATE);
    }
}
