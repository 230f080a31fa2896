package io.skewscope.cli.terminal;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Secrets;
import io.skewscope.base.text.Shell;
import io.skewscope.command.result.NextStep;
import io.skewscope.report.words.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Rewrites the user's command line into the command that a report suggests. */
public record EchoedCommand(ParseResult parsed, Secrets secrets) implements Syntax {
    /** These options apply only to this report, and are left out of a suggested command. */
    private static final Set<String> DROPPED = Set.of(
            "--format",
            "--output",
            "--top",
            "--all",
            "--max-imbalance",
            "--debug",
            "--force",
            "--write-partition-file",
            "--emit",
            "--prove",
            "--no-prove");

    /**
     * The options that each command does not accept or is hindered by. For example, split points fix the reducer count
     * that {@code tune} is to choose.
     */
    private static final Map<String, Set<String>> NOT_TAKEN = Map.of(
            "analyze", Set.of("--data", "--job", "--max-reducers"),
            "fix", Set.of("--data", "--job", "--max-reducers"),
            "tune", Set.of("--data", "--job", "--reducers", "--partition-file"));

    @Override
    public String flag(Setting setting) {
        return Flags.of(setting);
    }

    @Override
    public String text(Message message) {
        return secrets.hideIn(message.text(Flags::of));
    }

    @Override
    public String command(NextStep.Rerun step) {
        List<String> words = new ArrayList<>(List.of("skewscope", step.command()));
        List<String> positionals = parsed.matchedPositionalsSet().stream()
                .flatMap(positional -> positional.originalStringValues().stream())
                .toList();
        boolean hasJar = parsed.hasMatchedOption("--jar");
        // The jar's arguments go last. With a jar, only a run's dumps go before the options.
        List<String> forJar = !hasJar
                ? List.of()
                : parsed.commandSpec().name().equals("counters") ? wordsForJar(parsed) : positionals;
        List<String> paths =
                step.inputs() != null ? step.inputs() : positionals.subList(0, positionals.size() - forJar.size());
        // A URL may hold a password, which must not appear in a report that gets shared.
        paths.forEach(path -> words.add(
                path.length() > 1 && path.startsWith("-")
                        ? "./" + path
                        : Secrets.hidden(path.replaceFirst("^(?i)(https?://)[^/]*@", "$1"))));
        Set<String> given = new HashSet<>();
        for (OptionSpec option : parsed.matchedOptionsSet()) {
            if (isKept(option.longestName(), step)) {
                given.addAll(option.isMultiValue() && option.type() == Map.class ? List.of() : List.of(option.names()));
                echo(option, words);
            }
        }
        for (Argument argument : step.added()) {
            String flag = flag(argument.setting());
            if (!given.contains(flag)) {
                words.addAll(argument.value() == null ? List.of(flag) : withValue(flag, argument.value()));
            }
        }
        if (!forJar.isEmpty()) {
            words.add("--");
            words.addAll(Secrets.hidden(forJar));
        }
        return Shell.command(words);
    }

    /**
     * Returns whether the suggested command keeps the option. A run's stage ids don't apply to its query, and a query
     * replaces the options for data.
     */
    private boolean isKept(String option, NextStep.Rerun step) {
        boolean leavesRun = parsed.commandSpec().name().equals("counters")
                && !step.command().equals("counters");
        boolean toQuery = step.added().stream().anyMatch(argument -> argument.setting() == Setting.SQL);
        // Where fix asks for the operation, the user can only have given "other".
        boolean isReplaced = parsed.commandSpec().name().equals("fix")
                && option.equals(flag(Setting.OPERATION))
                && step.added().stream().anyMatch(argument -> argument.setting() == Setting.OPERATION);
        return !DROPPED.contains(option)
                && !isReplaced
                && !NOT_TAKEN.getOrDefault(step.command(), Set.of()).contains(option)
                && !(parsed.commandSpec().name().equals("columns") && option.equals("--key"))
                && !(leavesRun && option.equals("--stage"))
                && !(toQuery && Set.of("--data", "--key", "--key-type").contains(option));
    }

    /** Returns the arguments after the first {@code --}. */
    public static List<String> wordsForJar(ParseResult parsed) {
        List<String> all = parsed.originalArgs();
        return all.contains("--") ? all.subList(all.indexOf("--") + 1, all.size()) : List.of();
    }

    private static void echo(OptionSpec option, List<String> words) {
        String name = option.longestName().equals("--reducers") ? "-r" : option.longestName();
        if (option.arity().max() == 0) {
            words.add(name);
            return;
        }
        option.originalStringValues().forEach(typed -> words.addAll(withValue(name, typed)));
    }

    /** Joins a value that would be taken for an option to its own. */
    private static List<String> withValue(String option, String typed) {
        String value = Flags.takesData(option) ? typed : Secrets.hidden(typed);
        return value.startsWith("-") && value.length() > 1 ? List.of(option + "=" + value) : List.of(option, value);
    }
}
