package io.skewscope.bench;

import io.skewscope.spark.RealSpark;
import io.skewscope.spark.SketchMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Measures what the key recorder adds to a shuffle-heavy join: time, event log and a task's memory. */
public final class RecorderBenchmark {
    private static final int ROUNDS = 5;
    private static final String JOIN = "SELECT count(*), max(a.text), max(b.n) FROM"
            + " (SELECT string(id * 7919) AS text, 'user' || IF(id % 10 = 0, 0, pmod(hash(id), 2000000)) AS k FROM range(0, 18000000, 1, 16)) a"
            + " JOIN (SELECT id AS n, 'user' || id AS k FROM range(0, 2000000, 1, 4)) b USING (k)";

    private RecorderBenchmark() {}

    public static void main(String[] none) throws Exception {
        Path folder = Files.createTempDirectory("skewscope-recorder");
        Path plainLogs = Files.createDirectory(folder.resolve("plain"));
        Path recordedLogs = Files.createDirectory(folder.resolve("recorded"));
        double[] plainSeconds = new double[ROUNDS];
        double[] ratios = new double[ROUNDS];
        try (RealSpark plain = spark(plainLogs, "");
                RealSpark recorded = spark(recordedLogs, "io.skewscope.spark.KeyRecorder")) {
            seconds(plain);
            seconds(recorded);
            for (int round = 0; round < ROUNDS; round++) {
                plainSeconds[round] = seconds(plain);
                ratios[round] = seconds(recorded) / plainSeconds[round];
            }
        }
        Stream.of(plainSeconds, ratios).forEach(Arrays::sort);
        double plainBytes = logBytes(plainLogs);
        double added = logBytes(recordedLogs) - plainBytes;
        System.out.printf(
                Locale.ROOT,
                """
                | Cost | Measured |
                | --- | --- |
                | Time added to a join of 20M rows that takes %.1f s | %+.1f%% (the rounds: %+.1f%% to %+.1f%%) |
                | Growth of its event log | %.1f%%, or %.1f kB for each shuffle |
                | A task's memory after 10M distinct keys of 100 characters | %.2f MB |
                """,
                plainSeconds[ROUNDS / 2],
                100 * (ratios[ROUNDS / 2] - 1),
                100 * (ratios[0] - 1),
                100 * (ratios[ROUNDS - 1] - 1),
                100 * added / plainBytes,
                added / (2 * (ROUNDS + 1)) / 1e3,
                SketchMemory.mostBytes(10_000_000) / 1e6);
        FileUtils.deleteDirectory(folder.toFile());
    }

    private static RealSpark spark(Path logs, String plugin) throws IOException {
        return RealSpark.fullyCompiled(
                logs,
                "spark.plugins=" + plugin,
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.eventLog.enabled=true",
                "spark.eventLog.compress=false",
                "spark.eventLog.rolling.enabled=false",
                "spark.eventLog.dir=" + logs);
    }

    private static double seconds(RealSpark spark) {
        long start = System.nanoTime();
        spark.sql(JOIN);
        return (System.nanoTime() - start) / 1e9;
    }

    private static double logBytes(Path logs) {
        return (double) logs.toFile()
                .listFiles(file -> file.getName().startsWith("local-"))[0]
                .length();
    }
}
