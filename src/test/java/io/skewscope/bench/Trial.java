package io.skewscope.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.spark.RealSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One query's real run, with what {@code analyze} said before it and {@code counters} after it.
 *
 * @param stages the rows of each real stage's tasks, read from the log without the product's code
 */
public record Trial(String name, Map<Integer, LongSummaryStatistics> stages, JsonNode before, JsonNode after) {
    public static Trial of(Workload workload, String query, Path scratch) throws Exception {
        Path folder = Files.createTempDirectory(scratch, query);
        Path logs = Files.createDirectory(folder.resolve("logs"));
        String script = workload.script(query);
        try (RealSpark spark = new RealSpark(
                folder,
                "spark.plugins=io.skewscope.spark.KeyRecorder",
                "spark.eventLog.enabled=true",
                "spark.eventLog.compress=false",
                "spark.eventLog.rolling.enabled=false",
                "spark.eventLog.dir=" + logs)) {
            spark.sql(spark.setUp(script));
        }
        ProcessBuilder analyze = Run.jar(
                List.of(),
                "analyze",
                "--format",
                "json",
                "--sql",
                Files.writeString(folder.resolve("query.sql"), script),
                "-D",
                "spark.master=local[2]",
                "-D",
                "spark.ui.enabled=false");
        analyze.environment()
                .put("SPARK_HOME", RealSpark.home(scratch.resolve("spark")).toString());
        try (Stream<Path> files = Files.list(logs)) {
            Path log = files.filter(file -> file.getFileName().toString().startsWith("local-"))
                    .findFirst()
                    .orElseThrow();
            Run predicted = Run.process(analyze);
            // At a small scale, some queries' filters leave no row to judge.
            JsonNode before = predicted.err().contains("no row reaches")
                    ? Run.MAPPER.createObjectNode().put("verdict", "no rows")
                    : predicted.succeeded().json();
            return new Trial(workload.name() + " " + query, work(log), before, Run.report("counters", log));
        }
    }

    /** A task's work is the most rows that it read, or that one of its joins, explodes or cubes gave. */
    private static Map<Integer, LongSummaryStatistics> work(Path log) throws IOException {
        Set<Long> multiplying = new HashSet<>();
        Map<Integer, LongSummaryStatistics> stages = new HashMap<>();
        for (String line : Files.readAllLines(log)) {
            JsonNode event = Run.MAPPER.readTree(line);
            event.path("sparkPlanInfo").findParents("nodeName").forEach(root -> addMultiplying(root, multiplying));
            if (event.at("/Task End Reason/Reason").asText().equals("Success")) {
                long rows = Stream.concat(
                                Stream.of(
                                        event.at("/Task Metrics/Shuffle Read Metrics/Total Records Read"),
                                        event.at("/Task Metrics/Input Metrics/Records Read")),
                                event.at("/Task Info/Accumulables")
                                        .valueStream()
                                        .filter(sum -> multiplying.contains(
                                                sum.get("ID").asLong()))
                                        .map(sum -> sum.get("Update")))
                        .mapToLong(JsonNode::asLong)
                        .max()
                        .orElseThrow();
                stages.computeIfAbsent(event.get("Stage ID").asInt(), any -> new LongSummaryStatistics())
                        .accept(rows);
            }
        }
        return stages;
    }

    private static void addMultiplying(JsonNode node, Set<Long> ids) {
        if (node.get("nodeName").asText().matches(".*Join.*|Generate|Expand")) {
            node.get("metrics")
                    .valueStream()
                    .filter(metric -> metric.get("name").asText().equals("number of output rows"))
                    .forEach(metric -> ids.add(metric.get("accumulatorId").asLong()));
        }
        node.get("children").forEach(child -> addMultiplying(child, ids));
    }

    private static double excess(LongSummaryStatistics stage) {
        return (double) stage.getMax() - stage.getAverage();
    }

    /** The rows by which the heaviest tasks pass their means, as a share of those tasks' sum. */
    public double excess() {
        return stages.values().stream().mapToDouble(Trial::excess).sum()
                / stages.values().stream()
                        .mapToDouble(stage -> (double) stage.getMax())
                        .sum();
    }

    public boolean isHarmless() {
        return excess() <= 0.03;
    }

    public boolean isSkewed() {
        return excess() >= 0.2;
    }

    private LongSummaryStatistics worst() {
        return Collections.max(stages.values(), Comparator.comparingDouble(Trial::excess));
    }

    public static boolean saysSkewed(JsonNode report) {
        return report.get("verdict").asText().equals("skewed");
    }

    /** Whether the report is skewed, and its heaviest task is within 10% of that of the real run's worst stage. */
    public boolean findsTheWorstStage(JsonNode report) {
        long heaviest = report.get("partitions")
                .valueStream()
                .mapToLong(task -> Math.max(
                        task.path("records").asLong(), task.path("outputRows").asLong()))
                .max()
                .orElse(0);
        return saysSkewed(report) && Math.abs(heaviest - worst().getMax()) <= 0.1 * (double) worst().getMax();
    }

    public boolean namesAKey() {
        return after.get("causes")
                .valueStream()
                .anyMatch(cause -> cause.get("message").asText().matches("(Key|The null key) .*"));
    }
}
