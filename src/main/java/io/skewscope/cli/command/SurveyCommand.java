package io.skewscope.cli.command;

import io.skewscope.cli.option.ListOptions;
import io.skewscope.cli.option.OutputOptions;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.Survey;
import io.skewscope.command.result.Result;
import io.skewscope.job.Workspace;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "survey",
        description = "Which of many runs lost most time, and why?",
        footer = {
            "%nExamples:",
            "  skewscope survey hdfs:///mr-history/done/2026/12/28 /var/log/spark-events",
            "  skewscope survey http://history:19888 http://spark:18080 -o survey.html",
            "  skewscope survey 'runs/*.jhist' --max-imbalance 3"
        })
public final class SurveyCommand extends ReportingCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DUMP",
            description =
                    "Folders, globs and files of any dumps that counters reads, and the URLs of MapReduce's and Spark's history servers.")
    List<String> dumps = new ArrayList<>();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    ListOptions list = new ListOptions();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        return Survey.run(dumps, workspace);
    }

    @Override
    ReportOutput reportOutput() {
        return output.reportOutput(list);
    }
}
