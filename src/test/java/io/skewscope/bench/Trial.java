package io.skewscope.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One query's real run, with what {@code analyze} said before it and {@code counters} after it. */
public record Trial(String name, Path query, Path sparkHome, RealRun real, JsonNode before, JsonNode after) {
    /**
     * What {@code fix} wrote, and what that did in a real run.
     *
     * @param left the rows above the even loads as a share of those before, or 1 if no code was written
     */
    public record Cure(JsonNode report, boolean sameResult, double left) {
        public boolean isCured() {
            return sameResult && left <= 0.5;
        }
    }

    public static Trial of(Workload workload, String query, Path sparkHome, Path scratch) throws Exception {
        Path folder = Files.createDirectory(scratch.resolve(workload.name() + "-" + query));
        Path file = Files.writeString(folder.resolve("query.sql"), workload.script(query));
        RealRun real = RealRun.of(Files.readString(file), folder);
        Run predicted = run(file, sparkHome, "analyze");
        // At a small scale, some queries' filters leave no row to judge.
        JsonNode before = predicted.err().contains("no row reaches")
                ? Run.MAPPER.createObjectNode().put("verdict", "no rows")
                : predicted.succeeded().json();
        return new Trial(
                workload.name() + " " + query, file, sparkHome, real, before, Run.report("counters", real.log()));
    }

    private static Run run(Path query, Path sparkHome, Object... words) throws Exception {
        ProcessBuilder command = Run.jar(
                List.of(),
                words,
                "--format",
                "json",
                "--sql",
                query,
                "-D",
                "spark.master=local[2]",
                "-D",
                "spark.ui.enabled=false");
        command.environment().put("SPARK_HOME", sparkHome.toString());
        return Run.process(command);
    }

    /** Only a tiny table may be broadcast, as on data of a real size. */
    public Cure cure() throws Exception {
        Path remedy = query.resolveSibling("fix/remedy.sql");
        Run fix = run(query, sparkHome, "fix", "--broadcast-limit", "8kB", "--emit", remedy.getParent());
        JsonNode report = (fix.exitCode() == 1 ? fix : fix.succeeded()).json();
        Files.writeString(query.resolveSibling("fix.json"), report.toPrettyString());
        if (!Files.exists(remedy)) {
            return new Cure(report, true, 1);
        }
        RealRun changed = RealRun.of(Files.readString(remedy), query.getParent());
        return new Cure(report, changed.rows().equals(real.rows()), changed.rowsAboveEven() / real.rowsAboveEven());
    }

    public boolean isHarmless() {
        return real.excess() <= 0.03;
    }

    public boolean isSkewed() {
        return real.excess() >= 0.2;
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
        return saysSkewed(report)
                && Math.abs(heaviest - real.heaviestOfTheWorstStage()) <= 0.1 * (double) real.heaviestOfTheWorstStage();
    }

    public boolean namesAKey() {
        return after.get("causes")
                .valueStream()
                .anyMatch(cause -> cause.get("message").asText().matches("(Key|The null key) .*"));
    }
}
