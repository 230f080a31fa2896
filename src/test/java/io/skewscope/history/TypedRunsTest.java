package io.skewscope.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users have of a Spark run when they lack its event log. */
class TypedRunsTest extends InFolder {
    private static final String TWO_STAGES =
            "stage_id,index,duration_ms,records\n1,0,900,5\n1,1,900,5\n2,0,900,70\n2,1,9000,7000\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[120, 0, 40250]\n",
                ">>> df.rdd.glom().map(len).collect()\n[120,\n 0,\n 40250]\n>>> ",
                "Out[3]: [120, 0, 40250]",
                "res0: Array[Int] = Array(120, 0, 40250)",
                "array([  120,     0, 40250])",
                "[(2, 40250), (0, 120)]",
                "res1: Array[(Int, Int)] = Array((0,120), (1,0), (2,40250))",
                "[[0, 120], [1, 0], [2, 40250]]",
                "[Row(SPARK_PARTITION_ID()=0, count=120), Row(SPARK_PARTITION_ID()=2, count=40250)]",
                "part_id,count\n0,120\n2,40250\n",
                "Part No;Rows\n0;120\n1;0\n2;40250\n",
                "slice,cnt\r\n2,40250\r\n0,120\r\n1,0\r\n"
            })
    void sizesAreReadAsTheyArePrinted(String text) {
        assertThat(Run.loads(Run.report("counters", write("sizes.txt", text)))).containsExactly(120L, 0L, 40_250L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "res0: Array[Int] = Array(120, 121, 122, 1...",
                "[120 121 122 ... 119 120 121]",
                "[120, 121, 122, 1"
            })
    void aListThatIsCutIsNeverBalanced(String text) {
        JsonNode report = Run.report("counters", write("sizes.txt", text));
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(Run.loads(report)).containsExactly(120L, 121L, 122L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[1, 2, 3]\n[4, 5, 6]\n", "[1, 2]\n[4, 5]\n", "[[1, 2, 3], [4, 5, 6]]", "age,count\n18,4\n19,7\n"
            })
    void otherNumbersAreNotTakenForSizes(String text) {
        assertThat(Run.refusal("counters", write("sizes.txt", text))).contains("sizes.txt");
    }

    @Test
    void eachStageOfATableIsJudgedByItself() {
        Path table = write("tasks.csv", TWO_STAGES + "Total,,11700,7080\n");
        JsonNode worst = Run.report("counters", table);
        assertThat(Run.loads(worst)).containsExactly(70L, 7000L);
        assertThat(Run.longs(worst.get("stages"), "stageId")).containsExactly(2L, 1L);
        assertThat(worst.at("/stages/0/lostSeconds").asDouble()).isEqualTo(4.05);
        assertThat(Run.loads(Run.report("counters", table, "--stage", 1))).containsExactly(5L, 5L);
    }

    @Test
    void soIsEachStageOfARestReply() {
        String stage = """
                {"status": "COMPLETE", "stageId": %d, "numTasks": 2, "tasks": {
                  "0": {"index": 0, "status": "SUCCESS", "duration": 900, "taskMetrics": {"shuffleReadMetrics": {"recordsRead": 70}}},
                  "1": {"index": 1, "status": "SUCCESS", "duration": %d, "taskMetrics": {"shuffleReadMetrics": {"recordsRead": %2$d}}}}}""";
        assertThat(Run.loads(Run.report(
                        "counters",
                        write("stages.json", "[" + stage.formatted(1, 70) + "," + stage.formatted(2, 9000) + "]"))))
                .containsExactly(70L, 9000L);
    }

    @Test
    void aDriversLogGivesTimesAndFailuresButNoVerdict() {
        Path log = Run.TRUTH.resolve("pastes/spark-driver.log");
        JsonNode failed = Run.report("counters", log);
        assertThat(Run.kinds(failed.get("causes"))).contains("failed-task");
        assertThat(failed.get("causes").toString()).contains("USER_RAISED_EXCEPTION");
        JsonNode slow = Run.report("counters", log, "--stage", 1);
        assertThat(slow.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(slow.at("/partitions/2/seconds").asDouble()).isGreaterThan(3);
        assertThat(slow.get("slots").asInt()).isEqualTo(2);
        assertThat(slow.get("notes").toString()).contains("Partition 2 took");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\n \"cells\": [\n  {\"cell_type\": \"code\"}],\n \"nbformat\": 4}",
                "# Databricks notebook source\ndf.count()\n"
            })
    void aNotebookIsRefusedWithWhatToPaste(String text) {
        Path notebook = write("work", text);
        for (List<Object> command : List.of(
                List.<Object>of(notebook),
                List.<Object>of("counters", notebook),
                List.<Object>of("columns", notebook))) {
            assertThat(Run.refusal(command)).contains("notebook", "spark_partition_id()");
        }
    }

    @Test
    void aTaskThatNeverEndsIsNamed() {
        Path log = write("driver.log", """
                19/03/01 10:00:00 INFO TaskSetManager: Starting task 0.0 in stage 4.0 (TID 8, node1, executor 1, partition 0, NODE_LOCAL, 7767 bytes)
                19/03/01 10:00:00 INFO TaskSetManager: Starting task 1.0 in stage 4.0 (TID 9, node2, executor 2, partition 1, NODE_LOCAL, 7767 bytes)
                19/03/01 10:00:09 INFO TaskSetManager: Finished task 0.0 in stage 4.0 (TID 8) in 9001 ms on node1 (executor 1) (1/2)
                """);
        assertThat(Run.of(log).succeeded().err()).contains("Partition 1 had not finished");
    }
}
