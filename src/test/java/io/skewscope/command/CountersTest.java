package io.skewscope.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountersTest extends InFolder {
    private static final RealJob SKEWED = new RealJob("skewed");
    private static final List<Long> SKEWED_LOADS = List.of(366L, 1852L, 12511L, 707L, 3101L, 1463L);

    @ParameterizedTest
    @CsvSource({
        "skewed,",
        "waves,",
        "retry,",
        "slow-node,",
        "combiner,",
        "failed,",
        "skewed, rest",
        "retry, rest",
        "failed, rest",
        "skewed, mapred-job-history-all.json",
        "waves, mapred-job-history-all.json",
        "retry, ."
    })
    void readsEachReducersCountersAndTimes(String name, String form) throws IOException {
        RealJob job = new RealJob(name);
        JsonNode report = Run.report("counters", form == null ? job.jhist() : job.file(form));
        job.assertSameCounters(report);
        JsonNode expected = job.expected();
        ToDoubleFunction<JsonNode> seconds = attempt -> (attempt.get("finishMs").asLong()
                        - Math.max(
                                attempt.get("startMs").asLong(),
                                expected.get("lastMapFinishMs").asLong()))
                / 1000.0;
        for (JsonNode reducer : expected.get("reducers")) {
            if (reducer.get("taskStatus").asText().equals("SUCCEEDED")) {
                assertThat(report.get("partitions")
                                .get(reducer.get("partition").asInt())
                                .get("seconds")
                                .asDouble())
                        .isCloseTo(seconds.applyAsDouble(reducer), within(1e-6));
            }
        }
        assertThat(report.get("wastedSeconds").asDouble())
                .isCloseTo(
                        expected.get("reducers")
                                .valueStream()
                                .flatMap(reducer ->
                                        reducer.get("unsuccessfulAttempts").valueStream())
                                .mapToDouble(seconds)
                                .sum(),
                        within(1e-6));
        assertThat(report.get("jobStatus")).isEqualTo(expected.get("jobStatus"));
    }

    @ParameterizedTest
    @CsvSource({
        "skewed, skewed, hot-key",
        "waves, skewed, hot-key",
        "slow-node, balanced, slow-task",
        "retry, skewed, retried-task retried-task hot-key",
        "failed, inconclusive, failed-task",
        "combiner, balanced, ''",
        "map-only, not-applicable, ''"
    })
    void tellsTheCausesApart(String name, String verdict, String causes) throws IOException {
        JsonNode report = Run.report("counters", new RealJob(name).jhist());
        assertThat(report.get("verdict").asText()).isEqualTo(verdict);
        assertThat(String.join(" ", Run.kinds(report.get("causes")))).isEqualTo(causes);
        assertThat(report.get("warnings").toString().contains("combiner")).isEqualTo(name.equals("combiner"));
    }

    private JsonNode typed(String table) {
        return Run.report("counters", write("typed.csv", table));
    }

    @Test
    void tellsManyKeysAndLargeRecordsFromAHotKey() {
        assertThat(Run.kinds(typed("partition,records,groups\n0,100,10\n1,900,88\n2,100,11\n")
                        .get("causes")))
                .containsExactly("uneven-partitioner");
        assertThat(Run.kinds(typed("partition,records,bytes\n0,100,1000\n1,100,90000\n2,100,1000\n")
                        .get("causes")))
                .containsExactly("large-records");
        assertThat(typed("partition,records,seconds\n0,5,11.2\n1,84,10\n2,23357,9\n")
                        .get("notes")
                        .toString())
                .contains("cost no time");
    }

    @Test
    void aFormThatHidesAttemptsInventsNoTimes() {
        JsonNode report = Run.report("counters", new RealJob("retry").file("mapred-job-history-all.json"));
        assertThat(Run.loads(report)).isEqualTo(SKEWED_LOADS);
        assertThat(Stream.of("/partitions/2/seconds", "/utilisation", "/wastedSeconds")
                        .map(report::at))
                .allMatch(JsonNode::isNull);
        assertThat(report.get("makespanSeconds").asDouble()).isCloseTo(60.98, within(0.01));
    }

    @ParameterizedTest
    @CsvSource({
        "skewed, client-console.log",
        "retry, client-console.log",
        "skewed, mapred-job-status.txt",
        "skewed, rest/job-counters.json"
    })
    void totalsGiveNoDistribution(String name, String file) {
        JsonNode report = Run.report("counters", new RealJob(name).file(file));
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report.get("partitions")).isEmpty();
        assertThat(List.of(
                        report.get("totalRecords").asInt(),
                        report.get("reducers").asInt()))
                .containsExactly(20_000, 6);
        assertThat(report.get("next").asText())
                .startsWith("mapred job -history all " + report.get("jobId").asText() + " -format json");
    }

    @Test
    void theTextHistoryHasTimesAndNoLoads() {
        JsonNode report = Run.report("counters", new RealJob("retry").file("mapred-job-history-all.txt"));
        assertThat(Run.loads(report)).hasSize(6).containsOnlyNulls();
        assertThat(Run.longs(report.get("partitions"), "seconds")).containsExactly(28L, 30L, 26L, 29L, 16L, 29L);
        assertThat(report.get("wastedSeconds").asInt()).isEqualTo(32 + 37);
    }

    @Test
    void aLocalRunnersLogHasEachReducerWhateverItsPrefix() throws IOException {
        String log = Files.readString(new RealJob("local-runner").file("client-console.log"));
        for (String pasted : List.of(
                log,
                log.replaceAll("(?m)^", "[2030-01-01 00:00:00,000] {bash.py:1} INFO - "),
                log.replace("\t", "\033[0mstdout ").replace("\n", "\r\n"))) {
            JsonNode report = Run.report("counters", write("log", pasted));
            assertThat(Run.loads(report)).isEqualTo(SKEWED_LOADS);
            assertThat(report.get("slots").asInt()).isEqualTo(1);
        }
    }

    @Test
    void aLogOfSeveralJobsAsksWhich() throws IOException {
        Path both = write(
                "log",
                Files.readString(SKEWED.file("client-console.log"))
                        + Files.readString(new RealJob("map-only").file("client-console.log")));
        assertThat(Run.refusal("counters", both)).contains("job_1798218940242_0001", "job_1798218940242_0007", "--job");
        assertThat(Run.report("counters", both, "--job", "0007").get("verdict").asText())
                .isEqualTo("not-applicable");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Task;Reduce input records;Seconds\r\ntask_1_0001_r_000001;\"12,511\";1m"
                        + " 30s\r\ntask_1_0001_r_000000;366;30,0\r\n;;\r\n",
                "\ufeffLast night\n\n PARTITION\tREDUCE_INPUT_RECORDS\tseconds\n0\t366\t30\n1\t12"
                        + " 511\t90\nTotal\t12877\t\n",
                "[{\"partition\":0,\"records\":366,\"seconds\":30},{\"partition\":1,\"records\":\"12,511\",\"seconds\":90.0}]"
            })
    void readsATypedTable(String table) {
        JsonNode report = Run.report("counters", write("typed", table), "--slots", 1);
        assertThat(Run.loads(report)).containsExactly(366L, 12_511L);
        assertThat(report.get("makespanSeconds").asDouble()).isEqualTo(120);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "partition,records,start,finish/0,1,1798219281000,1798219371000 | 90",
                "partition;records;seconds/0;1;10,125/1;1;9,5 | 10.125",
                "partition;records;seconds/0;1;10,125/1;1;9 | 10125"
            })
    void aTablesTimesAreReadByItsOwnConventions(String table, double makespan) {
        assertThat(typed(table.replace('/', '\n')).get("makespanSeconds").asDouble())
                .isEqualTo(makespan);
    }

    @Test
    void aTablesOtherColumnsAreHeededOrNamed() {
        JsonNode report =
                typed("| partition | % records | records | state |\n|---|---|---|---|\n| 0 | 99 | 1.5M | SUCCEEDED |\n|"
                        + " 1 | 1 | 7 | FAILED |\n");
        assertThat(Run.loads(report)).containsExactly(1_500_000L, null);
        assertThat(Run.kinds(report.get("causes"))).containsExactly("failed-task");
        assertThat(report.get("warnings").toString()).contains("% records");
    }

    @Test
    void someTasksRepliesAreNotTakenForTheJob() throws IOException {
        for (String name : List.of(
                "task_1798218940242_0001_r_000000-counters.json", "task_1798218940242_0001_r_000001-counters.json")) {
            Files.copy(SKEWED.file("rest/" + name), folder.resolve(name));
        }
        JsonNode report = Run.report("counters", folder);
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report.get("reducers").isNull()).isTrue();
    }

    @Test
    void dataTellsWhatAFailedReducerWasSent() throws IOException {
        assertThat(Run.report("counters", new RealJob("failed").jhist(), "--data", Run.ORDERS, "-k", "city")
                        .get("notes")
                        .toString())
                .contains("12,511", "Mumbai");
    }

    @Test
    void aTableWithAGapOrADoubleIsNotJudged() {
        assertThat(typed("partition,records\n0,1\n2,90\n").get("verdict").asText())
                .isEqualTo("inconclusive");
        assertThat(Run.refusal("counters", write("a.csv", "partition,records\n0,1\n0,9\n")))
                .contains("a.csv:3");
        assertThat(Run.refusal("counters", write("a.csv", "partition,records\n0,12,511\n1,9\n")))
                .contains("a.csv:2", "quotes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"skewed", "retry"})
    void aHistoryCutAnywhereIsInconclusive(String name) throws IOException {
        byte[] whole = Files.readAllBytes(new RealJob(name).jhist());
        for (int kept = 20; kept < whole.length - 10; kept += whole.length / 23) {
            JsonNode report = Run.report("counters", write("cut", Arrays.copyOf(whole, kept)));
            assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
            assertThat(report.get("warnings").toString()).contains("cut short");
        }
        assertThat(Run.loads(Run.withStdin(Zstd.compress(whole), "counters", "-", "--format", "json")
                        .json()))
                .isEqualTo(SKEWED_LOADS);
    }

    @Test
    void otherFilesAreRefusedByName() {
        assertThat(Run.refusal("counters", Run.ORDERS)).contains("skewscope analyze sample-data/orders.csv", ".jhist");
        assertThat(Run.refusal("counters", write("old", "Meta VERSION=\"1\" .\nJob JOBID=\"job_1_0001\" .")))
                .contains("Hadoop 1");
        assertThat(Run.refusal("counters", write("trace", "{\"jobID\":\"job_1_0001\",\"mapTasks\":[]}")))
                .contains("Rumen");
        assertThat(Run.refusal("counters", write("deep", "[".repeat(100_000)))).contains("1,000 levels");
    }

    @Test
    void dataNamesKeysOnlyIfItMatches() throws IOException {
        JsonNode right = Run.report("counters", SKEWED.jhist(), "--data", Run.ORDERS, "-k", "city");
        assertThat(right.at("/prediction/matchingPartitions").asInt()).isEqualTo(6);
        assertThat(right.at("/causes/0/message").asText()).contains("Mumbai");
        JsonNode wrong = Run.report("counters", SKEWED.jhist(), "--data", Run.ORDERS, "-k", "amount");
        assertThat(wrong.get("hotKeys")).isEmpty();
        assertThat(wrong.get("warnings").toString()).contains("no key is blamed");
    }

    @Test
    void theRunsConfigurationGivesThePartitioner() throws IOException {
        Path history = Files.copy(SKEWED.jhist(), folder.resolve("run.jhist"));
        write(
                "job_1798218940242_0001_conf.xml",
                "<configuration><property><name>mapreduce.job.partitioner.class</name>"
                        + "<value>org.apache.hadoop.mapreduce.lib.partition.RehashPartitioner</value></property></configuration>");
        assertThat(Run.report("counters", history, "--data", Run.ORDERS, "-k", "city")
                        .at("/assumptions/partitioner")
                        .asText())
                .isEqualTo("rehash");
    }

    @Test
    void theNextCommandKeepsTheRunsPaceSlotsAndMaps() throws IOException {
        Path history = new RealJob("waves").jhist();
        List<String> data = List.of("--data", Run.ORDERS, "-k", "city");
        assertThat(Run.of("counters", history, data).out()).contains("-r 12 --maps 4 --calibrate ", history.toString());
        assertThat(Run.withStdin(Files.readAllBytes(history), "counters", "-", data)
                        .out())
                .contains("-r 12 --maps 4 --slots 3");
    }

    @Test
    void aJobThatDiedBeforeItsOneReducerIsNotBlamedOnIt() throws IOException {
        String history = Files.readString(new RealJob("retry").jhist());
        String failed = """
                {"type":"JOB_FAILED","event":{"org.apache.hadoop.mapreduce.jobhistory.JobUnsuccessfulCompletion":\
                {"jobid":"job_1798218940242_0002","finishTime":1798219394323,"finishedMaps":0,"finishedReduces":0,\
                "jobStatus":"FAILED","diagnostics":null,"failedMaps":1,"failedReduces":0,"killedMaps":0,"killedReduces":0}}}
                """;
        Path dump = write(
                "failed.jhist",
                history.substring(0, history.indexOf("{\"type\":\"TASK_STARTED\""))
                                .replace("\"totalReduces\":6", "\"totalReduces\":1")
                        + failed);
        JsonNode report = Run.report("counters", dump);
        assertThat(report.get("reducers").asInt()).isOne();
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report.get("causes")).isEmpty();
        assertThat(Run.of("counters", dump).out()).contains("ended as FAILED", "No reducer ran");
    }

    @Test
    void aBrokenLineInTheMiddleOfAHistoryIsNamed() throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(new RealJob("retry").jhist()));
        lines.set(9, "{\"type\":\"TASK_STA");
        assertThat(Run.refusal("counters", write("broken.jhist", String.join("\n", lines))))
                .contains("broken.jhist:10");
        assertThat(Run.report("counters", write("cut.jhist", String.join("\n", lines.subList(0, 10))))
                        .get("verdict")
                        .asText())
                .isEqualTo("inconclusive");
    }
}
