package io.skewscope.cli.command;

import io.skewscope.cli.option.Converters;
import io.skewscope.cli.option.InputOptions;
import io.skewscope.cli.option.TimeOptions;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Tune;
import io.skewscope.command.result.Result;
import io.skewscope.job.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tune",
        description = "What do I pass to setNumReduceTasks?",
        footer = {
            "%nExamples:",
            "  skewscope tune --slots 20 --jar app.jar -- com.acme.Join in out",
            "  skewscope tune orders.csv --key city --slots 20",
            "  skewscope tune orders.csv --key city --calibrate last-night.jhist",
            "  skewscope tune --shuffle-bytes 2TB --slots 100"
        })
public final class TuneCommand extends PhaseCommand {
    @Parameters(arity = "0..*", paramLabel = "INPUT", description = InputOptions.PATHS)
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--max-reducers",
            paramLabel = "N",
            order = 4,
            converter = Converters.TaskNumber.class,
            description = "The most reducers, and so output files. Default: 4 x slots, or 1 GB each if that is more.")
    @Nullable
    Integer maxReducers;

    @Option(
            names = "--shuffle-bytes",
            paramLabel = "SIZE",
            order = 5,
            converter = Converters.Size.class,
            description = "Size a job without its keys, from its map output.")
    @Nullable
    Double shuffleBytes;

    @Mixin
    TimeOptions time = new TimeOptions();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        return Tune.run(
                new Tune.Request(
                        paths.isEmpty() && job.jar.jar == null && !query.namesAJob() && query.stage == null
                                ? null
                                : source(paths),
                        new Tune.Keyless(shuffleBytes, job.shuffle(maps), job.partitioning.partitioner),
                        time.request(),
                        maxReducers,
                        list.hasGate()),
                workspace);
    }
}
