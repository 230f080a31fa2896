package io.skewscope.command.result;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.history.run.JobRun;
import io.skewscope.job.CountedStage;
import io.skewscope.model.Calibration;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.TimeRange;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cost model of a command, and where it came from.
 *
 * @param run the last run that was used for calibration, or null if there was none
 */
public record Pricing(
        CostModel cost,
        @Nullable Calibration calibration,
        @Nullable JobRun run) {
    public void requireLoadsKnown(CountedStage stage) {
        if (cost.unit() == LoadUnit.BYTES
                && stage.workloads().stream().anyMatch(side -> !side.shuffle().bytesKnown())) {
            throw new UserException(
                    "The rate is in bytes, and the input does not give its values' sizes. Pass %s, %s or %s, or a"
                            + " %s in records.",
                    Setting.BYTES, Setting.VALUE, Setting.VALUE_BYTES, Setting.RATE);
        }
    }

    /** Returns the range around an estimated time, or null if there is no calibration. */
    public @Nullable TimeRange range(Supplier<double[]> loads, double estimate) {
        if (calibration == null) {
            return null;
        }
        TimeRange.Margins margins = calibration.margins();
        return TimeRange.of(
                loads.get(),
                cost,
                cost.overheadSeconds() == calibration.overheadSeconds() ? margins : margins.withKnownOverhead(),
                estimate);
    }

    public @Nullable TimeRange range(ReducePhase phase, double estimate) {
        return range(() -> phase.all(counters -> counters.load(phase.unit())).orElse(new double[0]), estimate);
    }
}
