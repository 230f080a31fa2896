package io.skewscope.history;

import static io.skewscope.history.MadeUpLog.scan;
import static io.skewscope.history.MadeUpLog.shuffle;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdict on a run is that of all its stages. */
class WholeRunTest extends InFolder {
    private static MadeUpLog even() {
        return new MadeUpLog().stage(scan(8, 20, 5_000_000)).stage(shuffle(16, 10, 2_500_000));
    }

    private static List<String> finding(JsonNode report) {
        return List.of(
                report.get("verdict").asText(),
                report.get("stageId").asText(),
                report.at("/causes/0/kind").asText());
    }

    private JsonNode report(String log) {
        return Run.report("counters", write("log", log));
    }

    @Test
    void aStageOfOneTaskIsHeldAgainstTheRunsCores() {
        Path log = write("log", even().stage(shuffle(1, 1200, 40_000_000)).ended());
        assertThat(finding(Run.report("counters", log))).containsExactly("skewed", "2", "single-reducer");
        assertThat(Run.report("survey", log).at("/runs/0/lostSeconds").asDouble())
                .isEqualTo(1200 - 1200 / 8);
        assertThat(Run.of("counters", log, "--max-imbalance", 7).exitCode()).isEqualTo(1);
        assertThat(Run.of("counters", log, "--format", "html").out())
                .contains("Stage 2, step 2, lost 17.5min", "Time lost");
    }

    @Test
    void anUnevenScanHasItsOwnNextStepAndCalibratesNothing() {
        Path log = write(
                "log",
                new MadeUpLog()
                        .stage(scan(1, 1800, 60_000_000), scan(15, 30, 1_000_000), null)
                        .stage(shuffle(8, 10, 1_000_000), shuffle(8, 20, 2_400_000), null)
                        .ended());
        JsonNode report = Run.report("counters", log);
        assertThat(finding(report)).containsExactly("skewed", "0", "uneven-input");
        assertThat(report.get("next").asText()).contains("maxPartitionBytes");
        assertThat(Run.report("tune", "--calibrate", log)
                        .at("/assumptions/calibration/reducers")
                        .asInt())
                .isEqualTo(16);
    }

    @Test
    void theStageWhoseTaskFailedComesBeforeOneThatWasCancelled() {
        String reason = "Job aborted due to stage failure: Task 0 in stage 3.0 failed 4 times";
        JsonNode report = report(even().stage(
                        List.of(new MadeUpLog.Task(300, 0, true, "java.io.IOException")), shuffle(3, 1, 10), reason)
                .stage(List.of(new MadeUpLog.Task(9, 0, false, "java.lang.OutOfMemoryError")), scan(3, 1, 10), reason)
                .ended());
        assertThat(finding(report)).containsExactly("inconclusive", "3", "out-of-memory");
    }

    @Test
    void aTrivialStageIsNotSkewed() {
        Path log = write(
                "log", even().stage(shuffle(1, 1, 100), shuffle(7, 1, 0), null).ended());
        assertThat(finding(Run.report("counters", log, "--max-imbalance", 1.5))).containsExactly("balanced", "1", "");
        assertThat(finding(Run.report("counters", log, "--stage", 2))).containsExactly("balanced", "2", "");
    }

    @Test
    void anUnfinishedLogIsNotBalanced() {
        assertThat(report(even().unfinished()).get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report(even().ended()).get("verdict").asText()).isEqualTo("balanced");
    }

    @Test
    void databricksFilesAreOneRunAndAGapShows() {
        List<String> lines = even().ended().lines().toList();
        Path older = write(
                "run/eventlog-2024-01-01--10-00.gz",
                gzip((String.join("\n", lines.subList(0, 20)) + "\n").getBytes(UTF_8)));
        Path newer = write(
                "run/eventlog",
                "{\"Event\":\"DBCEventLoggingListenerMetadata\",\"Rollover Number\":1}\n"
                        + String.join("\n", lines.subList(20, lines.size())));
        assertThat(finding(Run.report("counters", older.getParent()))).containsExactly("balanced", "1", "");
        assertThat(Run.report("survey", folder).get("runs")).hasSize(1);
        assertThat(Run.refusal("counters", newer)).contains("unfinished or damaged");
    }

    private static String console(int job, int minutes) {
        return "24/03/05 1%d:00:00 INFO mapreduce.Job: Running job: job_1700000000000_000%1$d\n24/03/05 1%1$d:%02d:00 INFO mapreduce.Job:  map 100%% reduce 100%%\n"
                        .formatted(job, minutes)
                + "INFO mapreduce.Job: Job job_1700000000000_000" + job + " completed successfully\n";
    }

    @Test
    void theSlowestJobOfAConsoleIsTheWorst() {
        Path log = write("console", console(1, 2) + console(2, 55) + console(3, 3));
        assertThat(Run.report("survey", log).at("/runs/0/jobId").asText()).endsWith("_0002");
        assertThat(Run.refusal("counters", log)).contains("--job job_1700000000000_0002");
    }

    @ParameterizedTest
    @CsvSource({"r,Its heaviest key is \"bot\"", "m,Map "})
    void aTaskThatRanOutOfMemoryIsNamed(String kind, String said) {
        String task = "1700000000000_0001_" + kind + "_00000"
                + Run.report("locate", "bot", "-r", 8).at("/keys/0/partition");
        Path log = write(
                "console",
                "Running job: job_1700000000000_0001\nTask Id : attempt_" + task
                        + "_0, Status : FAILED\nError: Java heap space\n"
                        + "Job job_1700000000000_0001 failed with state FAILED due to: Task failed task_" + task
                        + "\n");
        JsonNode cause = Run.report("counters", log, "-r", 8, "--data", citiesWithHot("bot"))
                .at("/causes/0");
        assertThat(cause.get("kind").asText()).isEqualTo("out-of-memory");
        assertThat(cause.get("message").asText()).contains(said);
    }

    @Test
    void sparkCombinesAnAggregateUnasked() {
        List<Object> command =
                List.of("analyze", citiesWithHot("home"), "--partitioner", "spark-sql", "-r", 4, "--operation");
        assertThat(Run.report(command, "aggregate").get("verdict").asText()).isEqualTo("balanced");
        assertThat(Run.report(command, "window").get("verdict").asText()).isEqualTo("skewed");
    }

    @Test
    void aBriefStageDoesNotSpeakForALongRun() {
        String log = new MadeUpLog()
                .stage(scan(320, 35, 100_000))
                .stage(shuffle(1, 3, 70_000), shuffle(15, 1, 100), null)
                .ended();
        assertThat(report(log).get("verdict").asText()).isEqualTo("balanced");
    }

    @Test
    void aRunWithoutAShuffleIsJudgedByItsScans() {
        assertThat(finding(report(new MadeUpLog()
                        .stage(scan(37, 2, 52_000), scan(3, 62, 52_000), null)
                        .ended())))
                .containsExactly("balanced", "0", "slow-task");
    }

    @Test
    void theSummaryOfAScanIsJudgedByItsInput() {
        String rows =
                "Metric\tMin\t25th percentile\tMedian\t75th percentile\tMax\nInput Size / Records\t9 MiB / 900\t10 MiB / 1000\t10 MiB / 1000\t11 MiB / 1100\t4 GiB / 400000\n";
        assertThat(report(rows).get("verdict").asText()).isEqualTo("skewed");
    }
}
