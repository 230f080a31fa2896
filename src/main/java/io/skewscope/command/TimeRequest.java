package io.skewscope.command;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.command.result.Pricing;
import io.skewscope.history.DumpRequest;
import io.skewscope.history.Dumps;
import io.skewscope.history.read.StageChoice;
import io.skewscope.history.run.JobRun;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Workspace;
import io.skewscope.model.Calibration;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeBasis;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's options for the cluster's speed. Options that were not given are null. */
public record TimeRequest(
        @Nullable Integer slots,
        @Nullable Rate rate,
        @Nullable Double overheadSeconds,
        List<String> calibrationDumps) {
    /** The default task overhead for commands that give advice, so that more tasks or a second stage are not free. */
    static final double ADVICE_OVERHEAD_SECONDS = 10;

    /** A command's own defaults. {@code slots} is null if the command has no default for it. */
    record Defaults(
            Rate rate, double overheadSeconds, @Nullable Integer slots) {}

    /** Builds the cost model. The user's own values take precedence, then a calibration's, and then the defaults. */
    Pricing pricing(Defaults defaults, Workspace workspace) {
        if (calibrationDumps.isEmpty()) {
            return new Pricing(
                    new CostModel(
                            requireNonNullElse(rate, defaults.rate),
                            requireNonNullElse(overheadSeconds, defaults.overheadSeconds),
                            slotsOr(defaults.slots),
                            TimeBasis.ASSUMED),
                    null,
                    null);
        }
        LoadUnit unit = rate != null ? rate.unit() : defaults.rate.unit() == LoadUnit.BYTES ? LoadUnit.BYTES : null;
        JobRun run = null;
        // The fits are keyed by run, so that a run which is named twice counts once.
        Map<String, Calibration> fits = new LinkedHashMap<>();
        for (String dump : calibrationDumps) {
            run = Dumps.read(
                    new DumpRequest(List.of(dump), null, StageChoice.Worst.SHUFFLE, unit, null, null),
                    workspace.sources(),
                    workspace.progress());
            unit = run.phase().unit();
            fits.put(
                    requireNonNullElse(run.identity().id(), dump),
                    rate == null ? Calibration.of(run.phase(), dump) : Calibration.atRate(run.phase(), rate, dump));
        }
        Calibration fit = Calibration.pooled(List.copyOf(fits.values()));
        return new Pricing(
                new CostModel(
                        fit.rate(),
                        requireNonNullElse(overheadSeconds, fit.overheadSeconds()),
                        slotsOr(fit.slots()),
                        TimeBasis.CALIBRATED),
                fit,
                run);
    }

    /**
     * Switches the default rate to bytes if one record may hold all of a key's values, since only bytes then measure
     * the load.
     */
    Pricing adjustedFor(Pricing pricing, CountedStage stage) {
        pricing.requireLoadsKnown(stage);

        CostModel cost = pricing.cost();
        return stage.collectsValues() && rate == null && calibrationDumps.isEmpty()
                ? new Pricing(
                        new CostModel(Rate.DEFAULT_BYTES, cost.overheadSeconds(), cost.slots(), cost.basis()),
                        null,
                        null)
                : pricing;
    }

    private int slotsOr(@Nullable Integer fallback) {
        if (slots == null && fallback == null) {
            throw new UserException(
                    "Say how many reducers can run at once with %s, or take that from an earlier run with %s.",
                    Setting.SLOTS, Setting.CALIBRATE);
        }
        return requireNonNullElse(slots, fallback);
    }
}
