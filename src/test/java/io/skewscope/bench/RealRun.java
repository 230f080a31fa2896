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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One real run of a script, with the recorder.
 *
 * @param rows its result, sorted, with each double rounded
 * @param stages the rows of each stage's tasks, read from the log without the product's code
 */
public record RealRun(Path log, List<String> rows, Map<Integer, LongSummaryStatistics> stages) {
    private static final Pattern FRACTION = Pattern.compile("\\d+\\.\\d{7,}(E-?\\d+)?");

    public static RealRun of(String script, Path folder) throws IOException {
        Path logs = Files.createTempDirectory(folder, "logs");
        List<String> rows;
        try (RealSpark spark = new RealSpark(
                folder,
                "spark.plugins=io.skewscope.spark.KeyRecorder",
                "spark.eventLog.enabled=true",
                "spark.eventLog.compress=false",
                "spark.eventLog.rolling.enabled=false",
                "spark.eventLog.dir=" + logs)) {
            rows = spark.sql(spark.setUp(script))
                    .valueStream()
                    .map(row -> FRACTION.matcher(row.toString())
                            .replaceAll(number -> Float.toString(Float.parseFloat(number.group()))))
                    .sorted()
                    .toList();
        }
        try (Stream<Path> files = Files.list(logs)) {
            Path log = files.filter(file -> file.getFileName().toString().startsWith("local-"))
                    .findFirst()
                    .orElseThrow();
            return new RealRun(log, rows, work(log));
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

    private static double aboveEven(LongSummaryStatistics stage) {
        return (double) stage.getMax() - stage.getAverage();
    }

    /** The rows by which the stages' heaviest tasks pass their means. */
    public double rowsAboveEven() {
        return stages.values().stream().mapToDouble(RealRun::aboveEven).sum();
    }

    /** Those rows, as a share of the heaviest tasks' sum. */
    public double excess() {
        return rowsAboveEven()
                / stages.values().stream()
                        .mapToDouble(stage -> (double) stage.getMax())
                        .sum();
    }

    public long heaviestOfTheWorstStage() {
        return Collections.max(stages.values(), Comparator.comparingDouble(RealRun::aboveEven))
                .getMax();
    }
}
