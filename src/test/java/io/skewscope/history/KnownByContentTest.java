package io.skewscope.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

/** A log is known for a log with no command given, whatever its name. */
class KnownByContentTest extends InFolder {
    private static String change(int second, String id, String what) {
        return "2024-05-01 10:00:%02d,000 INFO [AsyncDispatcher event handler] org.apache.hadoop.mapreduce.v2.app.job.impl.TaskImpl: %s Transitioned from %s\n"
                .formatted(second, id.replace("#", "1700000000000_0011"), what);
    }

    @Test
    void anApplicationMastersLogGivesTheReducersTimes() {
        StringBuilder log = new StringBuilder(change(0, "attempt_#_m_000000_0 TaskAttempt", "ASSIGNED to RUNNING"))
                .append(change(5, "attempt_#_m_000000_0 TaskAttempt", "RUNNING to SUCCESS_FINISHING_CONTAINER"));
        for (int reducer = 0; reducer < 4; reducer++) {
            int end = reducer == 3 ? 55 : 15;
            log.append(change(3, "attempt_#_r_00000" + reducer + "_0 TaskAttempt", "ASSIGNED to RUNNING"))
                    .append(change(
                            end,
                            "attempt_#_r_00000" + reducer + "_0 TaskAttempt",
                            "COMMIT_PENDING to SUCCESS_FINISHING_CONTAINER"))
                    .append(change(end, "task_#_r_00000" + reducer + " Task", "RUNNING to SUCCEEDED"));
        }

        JsonNode report = Run.report(write("syslog", log + change(56, "job_#Job", "COMMITTING to SUCCEEDED")));

        assertThat(report.toString()).contains("job_1700000000000_0011");
        assertThat(report.get("makespanSeconds").asDouble()).isEqualTo(50);
    }

    @Test
    void hivesConsoleNamesItsFailedMap() {
        Path console = write("report.sql", """
                hive> select city, count(*) from orders group by city;
                Starting Job = job_1700000000000_0001, Tracking URL = http://rm:8088/proxy/
                Hadoop job information for Stage-1: number of mappers: 3; number of reducers: 1
                Ended Job = job_1700000000000_0001 with errors
                Examining task ID: task_1700000000000_0001_m_000001 (and more) from job job_1700000000000_0001

                Task with the most failures(4):
                -----
                Task ID:
                  task_1700000000000_0001_m_000002
                -----
                Diagnostic Messages for this Task:
                Error: Java heap space
                """);

        assertThat(Run.of(console).succeeded().out()).contains("Map 2 failed in 4 attempts", "Java heap space");
        assertThat(Run.refusal("analyze", "--sql", console)).contains("skewscope counters");
        assertThat(Run.refusal(write("query.sql", "select 1"))).contains("analyze --sql");
    }

    @Test
    void aFaultUnderACommentHasItsTrueLine() throws IOException {
        Path history;
        try (Stream<Path> files = Files.walk(Run.TRUTH)) {
            history = files.filter(file -> file.toString().endsWith(".jhist"))
                    .filter(file ->
                            new String(Failable.get(() -> Files.readAllBytes(file)), UTF_8).startsWith("Avro-Json"))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
        }
        List<String> lines = new ArrayList<>(Files.readAllLines(history));
        lines.add(4, "{broken");

        assertThat(Run.refusal(write("notes.txt", "# last night\n# ticket 7\n" + String.join("\n", lines))))
                .contains("notes.txt:7:");
    }

    @Test
    void aColumnOfZerosDoesNotHideTheRecords() {
        String rows = IntStream.range(0, 6)
                .mapToObj(task -> "2," + task + ",800,0," + (task == 3 ? 900_000 : 1000) + "\n")
                .collect(joining());

        assertThat(Run.report(
                                "counters",
                                write("tasks.csv", "stage_id,index,duration_ms,input_records,sr_records\n" + rows))
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(905_000);
        assertThat(Run.report(
                                "counters",
                                write("both.csv", "task,sr_records,input_records\n0,0,50\n1,900,50\n2,0,50\n"))
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(900);
    }
}
