package io.skewscope.cli.command;

import io.skewscope.base.io.OnExit;
import io.skewscope.base.io.Sources;
import io.skewscope.cli.option.GuardOptions;
import io.skewscope.cli.option.IneffectiveOptions;
import io.skewscope.cli.terminal.EchoedCommand;
import io.skewscope.cli.terminal.ExitCodes;
import io.skewscope.cli.terminal.NativeLibraries;
import io.skewscope.cli.terminal.ReportOutput;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.result.Result;
import io.skewscope.job.Workspace;
import io.skewscope.report.words.Syntax;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/** A command that produces a report. Its options are parsed before {@link #execute} is called. */
public abstract class ReportingCommand {
    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            order = 90,
            description = "A Hadoop property, as on a job's command line. Repeatable.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = "--temp-dir",
            paramLabel = "DIR",
            order = 91,
            description = "Where temporary files go, such as counts that don't fit the heap.")
    Path tempDir = Path.of(System.getProperty("java.io.tmpdir"));

    abstract Result run(Workspace workspace, Terminal terminal);

    abstract ReportOutput reportOutput();

    public final int execute(ParseResult parsed, Terminal terminal) {

        IneffectiveOptions.of(parsed).forEach(warning -> terminal.announce("warning: " + warning));
        return NativeLibraries.unpackingInto(tempDir, () -> runAndDeliver(parsed, terminal));
    }

    private int runAndDeliver(ParseResult parsed, Terminal terminal) {
        ReportOutput reportOutput = reportOutput();
        try (Workspace workspace = new Workspace(
                new Sources(terminal.in(), properties, tempDir), terminal, GuardOptions.allowedBy(parsed))) {
            Optional.ofNullable(reportOutput.file())
                    .ifPresent(workspace.sources().uses()::writes);
            reportOutput.requireWritable();
            Syntax syntax = new EchoedCommand(parsed, terminal.secrets());
            Result result = run(workspace, terminal);
            OnExit.yieldToExit();
            terminal.clearStatus();
            reportOutput.deliver(result, syntax, terminal);
            syntax.warnings(result).forEach(warning -> terminal.announce("warning: " + warning));
            return reportOutput.passesGate(result, terminal) && !result.foundFault()
                    ? ExitCodes.OK
                    : ExitCodes.FAULT_FOUND;
        }
    }
}
