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
        ImpliedCommand implied = new ImpliedCommand();
        new CommandLine(implied).setExpandAtFiles(false).parseArgs(arguments);
        return Stream.concat(Stream.of(implied.commandFor(paths)), Arrays.stream(arguments))
                .toArray(String[]::new);
    }

    private static boolean couldBePath(String word) {
        return word.equals("-") || (!word.startsWith("-") && (!word.matches("[\\w-]*") || new File(word).exists()));
    }

    private String commandFor(List<String> paths) {
        String path = paths.get(0);
        String option = path.endsWith(".sql") ? "--sql" : path.endsWith(".jar") ? "--jar" : null;
        if (option == null && !keys.isEmpty() && others.stream().noneMatch(word -> word.startsWith("--data"))) {
            return "analyze";
        }
        // A console's output may be saved under the name of the script that it ran.
        Recognise.Kind kind = option != null && (option.equals("--jar") || !new File(path).isFile())
                ? Recognise.Kind.TABLE
                : NativeLibraries.unpackingInto(tempDir, () -> Recognise.of(paths, properties, tempDir));
        if (option != null && kind == Recognise.Kind.TABLE) {
            throw new UserException(
                    "A program is run only when you ask. Use `%s`.",
                    Shell.command(List.of("skewscope", "analyze", option, path)));
        }
        return switch (kind) {
            case TABLE -> "columns";
            case DATA_WITH_A_KEY -> "analyze";
            case ONE_RUN -> "counters";
            case MANY_RUNS -> "survey";
        };
    }
}
