package io.skewscope.bench;

import io.skewscope.spark.RealSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Holds the verdicts on TPC-H and TPC-DS against real runs. Each argument is a pattern for names such as "tpcds-hot q72". */
public final class WorkloadBenchmark {
    private WorkloadBenchmark() {}

    public static void main(String[] patterns) throws Exception {
        Path root = Path.of(System.getenv().getOrDefault("BENCH_DIR", "target/bench"))
                .toAbsolutePath()
                .resolve("workloads");
        Path scratch = Files.createTempDirectory(Files.createDirectories(root), "runs");
        Path sparkHome = RealSpark.residentHome(scratch.resolve("spark"));
        List<Trial> trials = new ArrayList<>();
        Set<String> cured = new HashSet<>();
        List<String> failed = new ArrayList<>();
        System.out.println("| Query | Real excess | analyze | counters | fix |\n| --- | --- | --- | --- | --- |");
        for (String suite : List.of("tpch", "tpcds")) {
            for (boolean isHot : List.of(false, true)) {
                Workload workload = new Workload(suite, 0.1, isHot, root);
                for (String query : workload.queries()) {
                    if (patterns.length == 0
                            || Stream.of(patterns).anyMatch((workload.name() + " " + query)::matches)) {
                        workload.generate();
                        try {
                            Trial trial = Trial.of(workload, query, sparkHome, scratch);
                            trials.add(trial);
                            Trial.Cure cure = trial.isSkewed() ? trial.cure() : null;
                            print(trial, cure);
                            if (cure != null && cure.isCured()) {
                                cured.add(trial.name());
                            }
                        } catch (AssertionError e) {
                            failed.add(workload.name() + " " + query);
                            System.err.println(workload.name() + " " + query + " failed: " + e.getMessage());
                        }
                    }
                }
            }
        }
        List<Trial> skewed = trials.stream().filter(Trial::isSkewed).toList();
        System.out.println();
        count("Real skew found by analyze, with its stage", skewed, trial -> trial.findsTheWorstStage(trial.before()));
        count(
                "Harmless, but skewed for analyze",
                trials,
                trial -> trial.isHarmless() && Trial.saysSkewed(trial.before()));
        count(
                "Harmless, but skewed for counters",
                trials,
                trial -> trial.isHarmless() && Trial.saysSkewed(trial.after()));
        count("counters reports the worst stage", skewed, trial -> trial.findsTheWorstStage(trial.after()));
        count("The recorder names a key", skewed, Trial::namesAKey);
        for (String suite : List.of("tpch", "tpcds")) {
            count(
                    "Cured, of " + suite,
                    skewed.stream()
                            .filter(trial -> trial.name().startsWith(suite))
                            .toList(),
                    trial -> cured.contains(trial.name()));
        }
        System.out.println("Failed: " + failed);
        if (System.getenv("BENCH_KEEP") == null) {
            PathUtils.deleteDirectory(scratch);
        }
        System.exit(failed.isEmpty() ? 0 : 1);
    }

    private static void print(Trial trial, Trial.@Nullable Cure cure) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %.0f%% | %s | %s |%n",
                trial.name(),
                100 * trial.real().excess(),
                String.join(
                        " | ",
                        Stream.of(trial.before(), trial.after())
                                .map(report -> report.get("verdict").asText()
                                        + (!Trial.saysSkewed(report)
                                                ? ""
                                                : ", " + report.get("stageName").asText()
                                                        + (trial.findsTheWorstStage(report) ? "" : " (another stage)")))
                                .toList()),
                cure == null ? "" : describe(cure));
    }

    private static String describe(Trial.Cure cure) {
        List<String> remedies = Stream.concat(
                        Stream.of(cure.report().get("recommendedRemedy").asText("no remedy")),
                        cure.report()
                                .get("further")
                                .valueStream()
                                .map(more -> more.get("remedy").asText()))
                .toList();
        return String.format(
                Locale.ROOT,
                "%s: %s, %.0f%% left",
                !cure.sameResult() ? "ANOTHER RESULT" : cure.isCured() ? "cured" : "not cured",
                String.join(" + ", remedies),
                100 * cure.left());
    }

    private static void count(String what, List<Trial> among, Predicate<Trial> test) {
        System.out.println(what + ": " + among.stream().filter(test).count() + " of " + among.size());
    }
}
