package io.skewscope.cli.option;

import io.skewscope.sandbox.Allowance;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/** Options for what the user's code may do while it is measured. */
public final class GuardOptions {
    @Option(
            names = "--allow",
            paramLabel = "WHAT",
            split = ",",
            order = 44,
            converter = Converters.Allowances.class,
            completionCandidates = Converters.Allowances.class,
            description =
                    "network lets your code open connections; processes lets it start programs where they can't be contained.")
    List<Allowance> allowed = new ArrayList<>();

    /** Returns what the guard lets the user's code do. A command without this option allows nothing. */
    public static Set<Allowance> allowedBy(ParseResult parsed) {
        return Set.copyOf(parsed.matchedOptionValue("--allow", List.<Allowance>of()));
    }
}
