package io.skewscope.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.io.Progress;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Shell;
import io.skewscope.cli.option.JobOptions;
import io.skewscope.cli.option.MapOptions;
import io.skewscope.cli.option.QueryOptions;
import io.skewscope.cli.option.TimeOptions;
import io.skewscope.cli.terminal.Flags;
import io.skewscope.command.Analyze;
import io.skewscope.command.result.NextStep;
import io.skewscope.command.result.Result;
import io.skewscope.job.JoinRequest;
import io.skewscope.job.Workspace;
import io.skewscope.report.page.ResultPages;
import io.skewscope.report.screen.Screen;
import io.skewscope.report.words.Syntax;
import io.skewscope.report.words.View;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Analyses a few made-up rows on another core while the arguments are parsed. Parsing and analysis each load classes
 * for about a quarter of a second, and this makes them overlap: on two cores, a run on a small file takes 8% longer
 * without this.
 */
final class WarmUp implements Runnable {
    private static final Set<String> COMMANDS = Set.of("analyze", "tune", "fix");

    static void startFor(String[] arguments) {
        if (arguments.length > 2
                && COMMANDS.contains(arguments[0])
                && Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(new WarmUp(), "warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        Sources stdin = new Sources(
                new ByteArrayInputStream("k,v\na,1\na,2\na,3\nb,4\n".getBytes(UTF_8)), Map.of(), Path.of(""));
        JobOptions job = new JobOptions();
        job.input.keys.add("k");
        try (Workspace workspace = new Workspace(stdin, Progress.NONE, Set.of())) {
            View view = new View(null, View.Medium.PLAIN, new Wordless());
            Result result = Analyze.run(
                    new Analyze.Request(
                            job.source(List.of("-"), new MapOptions(), JoinRequest.NONE, new QueryOptions()),
                            3,
                            new TimeOptions().request(),
                            1,
                            null),
                    workspace);
            Screen.render(ResultPages.of(result, view), view);
        }
    }

    private static final class Wordless implements Syntax {
        @Override
        public String flag(Setting setting) {
            return Flags.of(setting);
        }

        @Override
        public String command(NextStep.Rerun step) {
            return Shell.word(step.command());
        }
    }
}
