package io.skewscope.cli.command;

import io.skewscope.cli.option.GuardOptions;
import io.skewscope.cli.option.JobOptions;
import io.skewscope.cli.option.JoinOptions;
import io.skewscope.cli.option.ListOptions;
import io.skewscope.cli.option.MapOptions;
import io.skewscope.cli.option.OutputOptions;
import io.skewscope.cli.option.QueryOptions;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.job.JobSource;
import java.util.List;
import picocli.CommandLine.Mixin;

/** A command that reports on a stage's reduce phase, in any format. */
abstract class PhaseCommand extends ReportingCommand {
    @Mixin
    GuardOptions guard = new GuardOptions();

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    MapOptions maps = new MapOptions();

    @Mixin
    JoinOptions join = new JoinOptions();

    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    ListOptions list = new ListOptions();

    @Override
    ReportOutput reportOutput() {
        return output.reportOutput(list);
    }

    JobSource source(List<String> words) {
        return job.source(words, maps, join.request(), query);
    }
}
