package io.skewscope.cli.command;

import io.skewscope.cli.option.InputOptions;
import io.skewscope.cli.option.ReducersOption;
import io.skewscope.cli.option.TimeOptions;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Analyze;
import io.skewscope.command.result.Result;
import io.skewscope.job.OutputFile;
import io.skewscope.job.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "analyze",
        description = "Before the job: how will the load fall on N reducers, and why?",
        footer = {
            "%nExamples:",
            "  skewscope analyze --jar app.jar -- com.acme.Join in out",
            "  skewscope analyze --sql report.sql",
            "  skewscope analyze orders.csv --key city -r 10",
            "  skewscope analyze app.log --key-pattern ' (INFO|WARN|ERROR) ' -r 3",
            "  skewscope analyze sample.csv --key id --key-type long --scale 1000 -r 200",
            "  skewscope analyze orders.parquet --key city --partitioner spark-sql -r 200"
        })
public final class AnalyzeCommand extends PhaseCommand {
    @Parameters(arity = "0..*", paramLabel = "INPUT", description = InputOptions.PATHS)
    List<String> paths = new ArrayList<>();

    @Mixin
    ReducersOption reducers = new ReducersOption();

    @Mixin
    TimeOptions time = new TimeOptions();

    @Option(
            names = "--write-partition-file",
            paramLabel = "FILE",
            order = 46,
            description = "Save valid split points for total-order.")
    @Nullable
    String partitionFile;

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        return Analyze.run(
                new Analyze.Request(
                        source(paths),
                        reducers.count,
                        time.request(),
                        list.top(),
                        partitionFile == null ? null : new OutputFile(partitionFile, output.force)),
                workspace);
    }
}
