package io.skewscope.cli.option;

import io.skewscope.command.TimeRequest;
import io.skewscope.model.time.Rate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Options for how fast the cluster is. */
public final class TimeOptions {
    @Mixin
    SlotOptions slots = new SlotOptions();

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            order = 12,
            converter = Converters.RatePerTime.class,
            description = "What one reducer handles: 5000/s, or 20MB/s to price bytes. Default: 1000000/min.")
    @Nullable
    Rate rate;

    @Option(
            names = "--task-overhead",
            paramLabel = "TIME",
            order = 13,
            converter = Converters.Seconds.class,
            description = "The fixed cost of a task. Default: 10s in tune and fix, else 0.")
    @Nullable
    Double overheadSeconds;

    @Option(
            names = "--calibrate",
            paramLabel = "DUMP",
            order = 14,
            description = "Take rate, overhead and slots from an earlier run. More runs narrow the range of times.")
    List<String> calibrationDumps = new ArrayList<>();

    public TimeRequest request() {
        return new TimeRequest(slots.request(), rate, overheadSeconds, calibrationDumps);
    }
}
