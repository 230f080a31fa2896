package io.skewscope.cli.option;

import io.skewscope.engine.catalog.Engines;
import io.skewscope.engine.catalog.QueryShuffles;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ParseResult;

/** Finds the options that a command accepts but that have no effect, given its other options. */
public final class IneffectiveOptions {
    private static final List<String> OF_DATA = List.of(
            "--key",
            "--key-pattern",
            "--every-match",
            "--value",
            "--value-bytes",
            "--count",
            "--bytes",
            "--delimiter",
            "--quote",
            "--escape",
            "--header",
            "--no-header",
            "--encoding",
            "--skip-bad-rows",
            "--missing-as-null");
    private static final List<String> OF_KEYS = List.of(
            "--key-type",
            "--key-separator",
            "--null",
            "--time-zone",
            "--pin",
            "--classpath",
            "--key-class",
            "--partition-file",
            "--sample-rate",
            "--sample-size",
            "--map-sample",
            "--maps",
            "--operation",
            "--other-side",
            "--other-key");

    /** The options that have no effect when the job is given with the option {@code by}. */
    record Decided(String by, String reason, List<String> options) {}

    private final ParseResult parsed;
    private final Map<String, String> idle = new LinkedHashMap<>();

    private IneffectiveOptions(ParseResult parsed) {
        this.parsed = parsed;
    }

    /** Returns a warning for each option that was given and has no effect. */
    public static List<String> of(ParseResult parsed) {
        IneffectiveOptions options = new IneffectiveOptions(parsed);
        options.withoutAJob();
        options.withoutTheirPartners();
        options.ofAnotherPartitioner();
        return options.idle.entrySet().stream()
                .map(option -> option.getKey() + " has no effect " + option.getValue() + ".")
                .toList();
    }

    private void withoutAJob() {
        boolean hasJob = has("--data", "--jar", "--sql", "--run");
        if (is("counters") && !hasJob) {
            note(
                    "without --data, --jar or --sql",
                    OF_DATA.subList(2, OF_DATA.size()),
                    OF_KEYS,
                    List.of("--partitioner", "--combiner", "--compression-ratio", "--scale", "--total-records"));
        }
        if (is("tune") && !hasJob && parsed.matchedPositionals().isEmpty()) {
            note("without the job's input", OF_DATA, OF_KEYS);
        }
        // The options class of each job source lists the options that the source makes ineffective.
        for (Decided decided : List.of(QueryOptions.DECIDED, QueryOptions.RECORDED, JarOptions.DECIDED)) {
            if (has(decided.by)) {
                note("with " + decided.by + ", where " + decided.reason, decided.options);
            }
        }
    }

    private void withoutTheirPartners() {
        if (!has("--other-side")) {
            note(
                    "without --other-side",
                    List.of("--other-key"),
                    has("--sql") || !has("--key") ? List.of() : List.of("--broadcast-limit"));
        }
        if (!has("--output", "--write-partition-file", "--emit")) {
            note("without a file to write", List.of("--force"));
        }
        if (is("profile") && !has("--jar")) {
            note("on a profile of data", List.of("--classpath", "--time-zone"));
        }
        if (parsed.matchedOptionValue("--key", List.of()).size() == 1 && !has("--key-class")) {
            note("on a key of one column", List.of("--key-separator"));
        }
    }

    /**
     * Notes the options that the chosen partitioner ignores. Nothing is noted if properties, a jar, a run or a profile
     * may choose the partitioner.
     */
    private void ofAnotherPartitioner() {
        if (has("-D", "--jar", "--sql", "--run")
                || is("counters")
                || is("profile")
                || (!has("--partitioner") && !has("--key", "--key-pattern") && !is("locate"))) {
            return;
        }
        Engines.partitioner(parsed.matchedOptionValue("--partitioner", Engines.USUAL.usualPartitioner()))
                .ifPresent(kind -> {
                    String reason = "with the partitioner " + kind.label();
                    note(
                            reason,
                            kind.engine().is(QueryShuffles.ENGINE) ? List.of() : List.of("--time-zone"),
                            has("--key-class") ? List.of() : List.of("--classpath"));
                    if (!is("fix") && !is("locate") && (!kind.answersTo("total-order") || has("--partition-file"))) {
                        note(
                                has("--partition-file") ? "with --partition-file" : reason,
                                List.of("--sample-rate", "--sample-size"));
                    }
                });
    }

    private boolean is(String command) {
        return parsed.commandSpec().name().equals(command);
    }

    private boolean has(String... options) {
        // A method reference would keep picocli's class out of the launcher's archive, and the jar would have to be
        // opened for it.
        return Arrays.stream(options).anyMatch(option -> parsed.hasMatchedOption(option));
    }

    @SafeVarargs
    private void note(String reason, List<String>... groups) {
        for (List<String> options : groups) {
            options.stream().filter(this::has).forEach(option -> idle.putIfAbsent(option, reason));
        }
    }
}
