package io.skewscope.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Holds the verdicts on TPC-H and TPC-DS against real runs. Each argument is a pattern for names such as "tpcds-hot q72". */
public final class WorkloadBenchmark {
    private WorkloadBenchmark() {}

    public static void main(String[] patterns) throws Exception {
        Path root = Path.of(System.getenv().getOrDefault("BENCH_DIR", "target/bench"))
                .toAbsolutePath()
                .resolve("workloads");
        Path scratch = Files.createTempDirectory(Files.createDirectories(root), "runs");
        List<Trial> trials = new ArrayList<>();
        System.out.println("| Query | Real excess | analyze | counters |\n| --- | --- | --- | --- |");
        for (String suite : List.of("tpch", "tpcds")) {
            for (boolean isHot : List.of(false, true)) {
                Workload workload = new Workload(suite, 0.1, isHot, root);
                for (String query : workload.queries()) {
                    if (patterns.length == 0
                            || Stream.of(patterns).anyMatch((workload.name() + " " + query)::matches)) {
                        workload.generate();
                        trials.add(print(Trial.of(workload, query, scratch)));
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
        if (System.getenv("BENCH_KEEP") == null) {
            PathUtils.deleteDirectory(scratch);
        }
        System.exit(0);
    }

    private static Trial print(Trial trial) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %.0f%% | %s |%n",
                trial.name(),
                100 * trial.excess(),
                String.join(
                        " | ",
                        Stream.of(trial.before(), trial.after())
                                .map(report -> report.get("verdict").asText()
                                        + (!Trial.saysSkewed(report)
                                                ? ""
                                                : ", " + report.get("stageName").asText()
                                                        + (trial.findsTheWorstStage(report) ? "" : " (another stage)")))
                                .toList()));
        return trial;
    }

    private static void count(String what, List<Trial> among, Predicate<Trial> test) {
        System.out.println(what + ": " + among.stream().filter(test).count() + " of " + among.size());
    }
}
