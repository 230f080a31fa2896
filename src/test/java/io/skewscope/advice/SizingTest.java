package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest extends InFolder {
    private static final List<Object> CLUSTER =
            List.of("--nodes", 20, "--node-memory", "96GiB", "--node-cores", 32, "--queue-share", "40%");

    private static List<String> properties(String settings) {
        return Stream.of(settings.split(" ")).map(setting -> "-D" + setting).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "hash, mapreduce.reduce.memory.mb=4096, 191",
        "hash, mapreduce.reduce.memory.mb=2048, 255",
        "hash, mapreduce.reduce.memory.mb=3500, 191",
        "hash, mapreduce.reduce.java.opts=-Xmx6g, 95",
        "hash, mapreduce.reduce.memory.mb=1024 mapreduce.reduce.cpu.vcores=4, 62",
        "hash, mapreduce.reduce.memory.mb=3500 yarn.scheduler.minimum-allocation-mb=512, 215",
        "hive-tez, hive.tez.container.size=8192, 95",
        "spark-sql, spark.executor.memory=20g spark.executor.cores=4, 124",
        "spark-sql, spark.executor.memory=20g spark.executor.cores=4 spark.task.cpus=2, 62",
        "spark-sql, spark.executor.memory=20g spark.executor.cores=4 spark.executor.instances=10, 40"
    })
    void slotsAreTheContainersThatFitTheQueuesShare(String partitioner, String settings, int slots) {
        Run tuned = Run.of(
                        "tune",
                        Run.ORDERS,
                        "-k",
                        "city",
                        "--partitioner",
                        partitioner,
                        CLUSTER,
                        properties(settings),
                        "--format",
                        "json")
                .succeeded();

        assertThat(tuned.json().get("slots").asInt()).isEqualTo(slots);
        assertThat(tuned.err()).doesNotContain("no effect");
    }

    @Test
    void theSumIsShownWhereverSlotsAreTaken() throws IOException {
        String sum = "191 = 20 nodes x 24 containers of 4 GiB x 40%, less 1 for the master.";
        List<Object> job = List.of(Run.ORDERS, "-k", "city", CLUSTER, "-Dmapreduce.reduce.memory.mb=4096");

        assertThat(Run.of("tune", job).out()).contains("Slots   " + sum);
        for (String command : List.of("analyze", "fix")) {
            assertThat(Run.report(command, job, "-r", 6)
                            .at("/assumptions/slotsFrom")
                            .asText())
                    .isEqualTo(sum);
        }
        assertThat(Run.of("counters", new RealJob("skewed").jhist(), CLUSTER, "-Dmapreduce.reduce.memory.mb=4096")
                        .out())
                .contains("191 slots");
        assertThat(Run.report("tune", "--shuffle-bytes", "1TB", CLUSTER)
                        .at("/assumptions/slotsFrom")
                        .asText())
                .contains("assumed (-D mapreduce.reduce.memory.mb)");
    }

    @ParameterizedTest
    @CsvSource({
        "--nodes 3, --node-memory or --node-cores",
        "--nodes 3 --node-memory 96, a worker's memory",
        "--nodes 3 --node-memory 4g --slots 3, Keep one",
        "--nodes 3 --node-memory 4g --queue-share 40, such as 40%",
        "--nodes 3 --node-memory 4g --queue-share 1%, leaves none",
        "--nodes 3 --node-memory 4g -Dmapreduce.reduce.memory.mb=8192, No node has room for one container of 8 GiB",
        "--nodes 3 --node-memory 4g -Dmapreduce.reduce.memory.mb=lots, \"lots\" is not a number",
        "--slots 3 --queue etl, --queue-share",
        "--cluster host:8088, no web address"
    })
    void aClusterThatCannotBeIsRefused(String options, String reason) {
        assertThat(Run.refusal("tune", "--shuffle-bytes", "1TB", List.of(options.split(" "))))
                .contains(reason);
    }

    @ParameterizedTest
    @CsvSource({"2GB, 480, 3", "50GB, 480, 48", "50GB, 20, 19", "2TB, 480, 457"})
    void aContainerWorksForAboutAMinuteOrMore(String size, int slots, int count) {
        assertThat(Run.report("tune", "--shuffle-bytes", size, "--slots", slots)
                        .get("recommendedReducers")
                        .asInt())
                .isEqualTo(count);
    }

    @ParameterizedTest
    @CsvSource({"spark.executor.cores=1, 227", "spark.executor.memory=8g spark.executor.cores=4, 620"})
    void aPartitionOfSparksFitsHalfOfItsTasksMemory(String settings, double megabytes) {
        int count = Run.report(
                        "tune",
                        "--shuffle-bytes",
                        "4.08TB",
                        "--slots",
                        192,
                        "--partitioner",
                        "spark-sql",
                        properties(settings))
                .get("recommendedReducers")
                .asInt();

        assertThat(4.08e6 / count).isBetween(0.95 * megabytes, megabytes + 1);
    }

    @Test
    void aSkewedRunAloneGivesTheLoadsOfCountsThatDivideItsOwn() throws IOException {
        List<Object> times = List.of("--calibrate", new RealJob("waves").jhist(), "--slots", 3);
        JsonNode alone = Run.report("tune", times);

        assertThat(alone.get("recommendedReducers").asInt()).isEqualTo(3);
        assertThat(alone.at("/candidates/2/imbalance").asDouble())
                .isCloseTo(
                        Run.report("analyze", Run.ORDERS, "-k", "city", "-r", 3)
                                .get("imbalance")
                                .asDouble(),
                        Percentage.withPercentage(10));
        assertThat(alone.get("warnings").toString()).contains("That run was skewed");
    }

    @Test
    void aSearchThatCannotTryEveryCountSaysSo() {
        JsonNode report = Run.report("tune", counted(keys(20_000, key -> "k" + key, 5_000_000)), "--slots", 100_000);

        assertThat(report.get("candidates").size()).isLessThan(2_000);
        assertThat(report.get("recommendedReducers").asInt()).isBetween(10_000, 100_000);
    }

    @Test
    void anAssumedRatePromisesALoadAndNoTime() {
        List<Object> job = List.of("fix", Run.ORDERS, "-k", "city", "-r", 6, "--operation", "aggregate");
        JsonNode report = Run.report(job);

        assertThat(report.get("rankedBy").asText()).isEqualTo("load");
        assertThat(report.get("summary").asText()).contains("from 12,511 records to 3,348, 3.7x");
        assertThat(Run.of(job).out()).doesNotContain("faster");
        assertThat(Run.report(job, "--rate", "3/s", "--task-overhead", "1h").get("recommendedRemedy"))
                .isEqualTo(report.get("recommendedRemedy"));
    }

    @Test
    void aCalibratedRatePromisesATime() throws IOException {
        JsonNode report = Run.report(
                "fix",
                Run.ORDERS,
                "-k",
                "city",
                "-r",
                6,
                "--operation",
                "aggregate",
                "--calibrate",
                new RealJob("skewed").jhist());

        assertThat(report.get("rankedBy").asText()).isEqualTo("time");
        assertThat(report.get("summary").asText()).endsWith("x faster.");
    }

    @Test
    void aHashThatPutsAllOnOneReducerOutranksASmallHotKey() {
        Map<Object, Integer> ids = new HashMap<>(Map.of(-1, 40_000, 100, 20_000));
        IntStream.rangeClosed(2, 1000).forEach(id -> ids.put(100 * id, 1000));
        List<Object> job = List.of(counted(ids), "--key-type", "long", "-r", 100);

        JsonNode causes = Run.report("analyze", job).get("causes");

        assertThat(Run.kinds(causes)).startsWith("uneven-partitioner", "hot-key");
        assertThat(causes.toString()).doesNotContain("can't help");
        assertThat(Run.report("fix", job).get("recommendedRemedy").isNull()).isFalse();
    }

    @Test
    void aPageNamesItsJobAndBlamesTheStageOfItsHeadline() {
        String page = Run.of("counters", "sample-data/orders-skewed.jhist", "--format", "html")
                .out();

        assertThat(page).containsPattern("<title>orders.*: skewed</title>").contains("<h2>Stage 2, reduce, lost");
    }

    @Test
    void aPageHasCodeOnlyForTheRecommendedRemedy() {
        String page = Run.of("fix", Run.ORDERS, "-k", "city", "-r", 6, "--operation", "aggregate", "--format", "html")
                .out();

        assertThat(page).contains("setCombinerClass").doesNotContain("SaltingPartitioner");
    }
}
