package io.skewscope.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs in Spark's own JVM: takes a statement in base64 on each line, and answers with its rows as a line of JSON. */
public final class SparkShell {
    /** Asks for the records that each task read, in the last statement's stage with the heaviest task. */
    static final String LOADS = "LOADS";

    public static void main(String[] settings) throws IOException {
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.log.level", "ERROR");
        for (String setting : settings) {
            builder.config(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        SparkSession spark = builder.getOrCreate();
        Map<Integer, Map<Integer, Long>> read = new ConcurrentHashMap<>();
        spark.sparkContext().addSparkListener(new org.apache.spark.scheduler.SparkListener() {
            @Override
            public void onTaskEnd(org.apache.spark.scheduler.SparkListenerTaskEnd task) {
                read.computeIfAbsent(task.stageId(), any -> new TreeMap<>())
                        .put(
                                task.taskInfo().index(),
                                task.taskMetrics().shuffleReadMetrics().recordsRead());
            }
        });
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                String statement = new String(Base64.getDecoder().decode(line), UTF_8);
                spark.sparkContext().listenerBus().waitUntilEmpty();
                if (statement.equals(LOADS)) {
                    answers.println(Collections.max(
                                    read.values(), Comparator.comparing(stage -> Collections.max(stage.values())))
                            .values());
                    continue;
                }
                read.clear();
                List<Row> rows = spark.sql(statement).collectAsList();
                answers.println(rows.stream().map(Row::json).collect(joining(",", "[", "]")));
            } catch (Exception e) {
                answers.println(String.valueOf(e).replace('\n', ' '));
            }
        }
        spark.stop();
    }
}
