package io.skewscope.cli.command;

import io.skewscope.cli.option.GuardOptions;
import io.skewscope.cli.option.OutputOptions;
import io.skewscope.cli.option.PartitionOptions;
import io.skewscope.cli.option.ReducersOption;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Locate;
import io.skewscope.command.result.Result;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.job.Workspace;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "locate",
        description = "Where does this key go?",
        footer = {
            "%nExamples:",
            "  skewscope locate Mumbai Lagos -r 10",
            "  skewscope locate 42 --key-type long --partitioner spark-sql -r 200"
        })
public final class LocateCommand extends ReportingCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "KEY",
            description = "Keys, as a file would hold them. Put -- before one that starts with a dash.")
    List<String> keys = new ArrayList<>();

    @Mixin
    GuardOptions guard = new GuardOptions();

    @Mixin
    ReducersOption reducers = new ReducersOption();

    @Mixin
    PartitionOptions partitioning = new PartitionOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        return Locate.run(new Locate.Request(keys, reducers.count, partitioning.request(Sampling.USUAL)), workspace);
    }

    @Override
    ReportOutput reportOutput() {
        return output.reportOutput();
    }
}
