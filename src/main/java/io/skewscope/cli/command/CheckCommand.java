package io.skewscope.cli.command;

import io.skewscope.cli.option.GuardOptions;
import io.skewscope.cli.option.InputOptions;
import io.skewscope.cli.option.JobOptions;
import io.skewscope.cli.option.MapOptions;
import io.skewscope.cli.option.OutputOptions;
import io.skewscope.cli.option.QueryOptions;
import io.skewscope.cli.option.ReducersOption;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Check;
import io.skewscope.command.result.Result;
import io.skewscope.job.JoinRequest;
import io.skewscope.job.Workspace;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Is my partitioner correct?",
        footer = {
            "%nExamples:",
            "  skewscope check --jar app.jar -- com.acme.Join in out",
            "  skewscope check logs.csv --key level -r 5 --partitioner LevelPartitioner.java",
            "  skewscope check logs.csv --key level -r 5 --partitioner com.example.ByLevel \\",
            "      --classpath job.jar --allow-split INFO"
        })
public final class CheckCommand extends ReportingCommand {
    @Parameters(arity = "0..*", paramLabel = "INPUT", description = InputOptions.PATHS)
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--allow-split",
            paramLabel = "KEY",
            order = 12,
            description = "That key is split on purpose. Repeatable.")
    List<String> allowedSplits = new ArrayList<>();

    @Mixin
    GuardOptions guard = new GuardOptions();

    @Mixin
    ReducersOption reducers = new ReducersOption();

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        return Check.run(
                new Check.Request(
                        job.source(paths, new MapOptions(), JoinRequest.NONE, new QueryOptions()),
                        reducers.count,
                        allowedSplits,
                        job.partitioning.key.separator),
                workspace);
    }

    @Override
    ReportOutput reportOutput() {
        return output.reportOutput();
    }
}
