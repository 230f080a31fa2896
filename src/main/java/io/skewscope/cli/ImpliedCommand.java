package io.skewscope.cli;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Shell;
import io.skewscope.cli.terminal.NativeLibraries;
import io.skewscope.command.Recognise;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Chooses the command for arguments that start with a path. */
@Command(name = "skewscope")
final class ImpliedCommand {
    @Option(names = "-D")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--temp-dir")
    Path tempDir = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = {"-k", "--key", "--key-pattern"})
    List<String> keys = new ArrayList<>();

    @Unmatched
    List<String> others = new ArrayList<>();

    /** Returns the arguments with a command in front, if the first is no command and could be a path. */
    static String[] inFrontOf(String[] arguments) {
        if (arguments.length == 0 || AllCommands.named(arguments[0]).isPresent() || !couldBePath(arguments[0])) {
            return arguments;
        }
        List<String> paths = Arrays.stream(arguments)
                .takeWhile(word -> word.equals("-") || !word.startsWith("-"))
                .toList();
        String option = paths.get(0).endsWith(".sql") ? "--sql" : paths.get(0).endsWith(".jar") ? "--jar" : null;
        if (option != null) {
            throw new UserException(
                    "A program is run only when you ask. Use `%s`.",
                    Shell.command(List.of("skewscope", "analyze", option, paths.get(0))));
        }
        ImpliedCommand implied = new ImpliedCommand();
        new CommandLine(implied).setExpandAtFiles(false).parseArgs(arguments);
        return Stream.concat(Stream.of(implied.commandFor(paths)), Arrays.stream(arguments))
                .toArray(String[]::new);
    }

    private static boolean couldBePath(String word) {
        return word.equals("-") || (!word.startsWith("-") && (!word.matches("[\\w-]*") || new File(word).exists()));
    }

    private String commandFor(List<String> paths) {
        if (!keys.isEmpty() && others.stream().noneMatch(word -> word.startsWith("--data"))) {
            return "analyze";
        }
        return switch (NativeLibraries.unpackingInto(tempDir, () -> Recognise.of(paths, properties, tempDir))) {
            case TABLE -> "columns";
            case DATA_WITH_A_KEY -> "analyze";
            case ONE_RUN -> "counters";
            case MANY_RUNS -> "survey";
        };
    }
}
