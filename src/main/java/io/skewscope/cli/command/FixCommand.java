package io.skewscope.cli.command;

import static java.util.stream.Collectors.joining;

import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.AtomicFile;
import io.skewscope.base.io.OnExit;
import io.skewscope.cli.option.Converters;
import io.skewscope.cli.option.InputOptions;
import io.skewscope.cli.option.ReducersOption;
import io.skewscope.cli.option.TimeOptions;
import io.skewscope.cli.terminal.Flags;
import io.skewscope.cli.terminal.Terminal;
import io.skewscope.command.fix.Fix;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.RemedyOption;
import io.skewscope.command.result.Result;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.job.OutputFile;
import io.skewscope.job.Workspace;
import io.skewscope.report.ReportFormat;
import io.skewscope.report.findings.RemedyWords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fix",
        description = "Which remedy helps, by how much, and what code do I paste?",
        footer = {
            "%nExamples:",
            "  skewscope fix --emit fix --jar app.jar -- com.acme.Sum in out",
            "  skewscope fix --run eventlog_v2_app-1 --emit fix",
            "  skewscope fix orders.csv --key city -r 10 --operation aggregate --emit fix",
            "  skewscope fix orders.csv --key city -r 10 --operation inner-join \\",
            "      --other-side cities.csv"
        })
public final class FixCommand extends PhaseCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "INPUT",
            description = InputOptions.PATHS + " For a join, the skewed side.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--emit",
            paramLabel = "DIR",
            order = 7,
            description = "Write the remedy's code there, once proved.")
    @Nullable
    Path emit;

    @Option(
            names = "--remedy",
            paramLabel = "KIND",
            order = 8,
            converter = Converters.Remedies.class,
            completionCandidates = Converters.Remedies.class,
            description = "One of ${COMPLETION-CANDIDATES}. Default: the fastest legal one.")
    @Nullable
    RemedyKind remedy;

    @Option(
            names = "--broadcast-limit",
            paramLabel = "SIZE",
            order = 10,
            converter = Converters.Limit.class,
            description = "The largest other side that map-join may send to every map. Default: 100MB.")
    double broadcastLimit = 100e6;

    @Option(
            names = "--prove",
            order = 7,
            description =
                    "Run the job as it is and under the remedy, and compare the results. Nothing that they write is kept.")
    boolean prove;

    @Option(names = "--no-prove", order = 10, description = "Write the code without running it first.")
    boolean noProve;

    @Mixin
    ReducersOption reducers = new ReducersOption();

    @Mixin
    TimeOptions time = new TimeOptions();

    @Override
    Result run(Workspace workspace, Terminal terminal) {
        FixResult fixing = Fix.run(
                new Fix.Request(
                        source(paths),
                        reducers.count,
                        time.request(),
                        remedy,
                        proving(),
                        uses(),
                        list.top(),
                        broadcastLimit),
                workspace);
        RemedyOption chosen = fixing.chosen().orElse(null);
        if (emit != null && fixing.foundFault()) {
            terminal.announce("warning: No code was written, since no remedy was proved.");
        } else if (emit != null && chosen == null) {
            terminal.announce(
                    "warning: No code was written, since no safe remedy helps. To have one all the same, name it with"
                            + " --remedy.");
        } else if (emit != null && chosen != null) {

            Map<OutputFile, AtomicFile.Body> files = new LinkedHashMap<>();
            for (CodeFile file : new RemedyWords(fixing, Flags::of).code(chosen)) {
                files.put(
                        new OutputFile(emit.resolve(file.name()).toString(), output.force),
                        out -> out.write(file.bytes().get()));
            }
            OnExit.yieldToExit();
            OutputFile.writeAll(emit, files, workspace);
            terminal.announce(
                    "Wrote " + files.keySet().stream().map(OutputFile::path).collect(joining(", "))
                            + (files.size() > 1 ? ". Start with the first." : "."));
        }
        return fixing;
    }

    private Set<Fix.Use> uses() {
        return Stream.of(Fix.Use.values())
                .filter(use -> switch (use) {
                    case EMIT -> emit != null;
                    case GATE -> list.hasGate();
                    case SHOW_CODE -> reportOutput().format() == ReportFormat.HTML;
                })
                .collect(Collectors.toSet());
    }

    private Fix.Proving proving() {
        if (prove && noProve) {
            throw new UserException("--prove and --no-prove contradict each other. Keep one.");
        }
        return prove ? Fix.Proving.YES : emit != null && !noProve ? Fix.Proving.WHERE_POSSIBLE : Fix.Proving.NO;
    }
}
