package io.skewscope.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzeTest extends InFolder {
    private static final List<String> INT = List.of("--key-type", "int");

    @ParameterizedTest
    @CsvSource({"skewed, city, 6", "waves, city, 12", "slow-node, order_id, 6"})
    void predictsARealJobsCounters(String job, String key, int reducers) throws IOException {
        new RealJob(job).assertSameCounters(Run.report("analyze", Run.ORDERS, "-k", key, "-r", reducers, "--maps", 4));
    }

    @Test
    void predictsTheRealCombinersRecords() throws IOException {
        assertThat(Run.loads(Run.report("analyze", Run.ORDERS, "-k", "city", "-r", 6, "--maps", 4, "--combiner")))
                .isEqualTo(Run.longs(new RealJob("combiner").expected().get("reducers"), "REDUCE_INPUT_RECORDS"));
    }

    @Test
    void sixtyPercentOnOneKeyTurnsTenMinutesIntoSixty() {
        JsonNode report = Run.report(
                "analyze", "sample-data/hundred-million.csv", "-k", "region", "--count", "records", INT, "-r", 10);
        assertThat(Stream.of("makespanSeconds", "balancedMakespanSeconds", "slowdown", "imbalance")
                        .map(field -> report.get(field).asDouble()))
                .containsExactly(3600.0, 600.0, 6.0, 6.0);
        assertThat(report.get("utilisation").asDouble()).isCloseTo(1 / 6.0, within(1e-9));
        assertThat(Run.kinds(report.get("causes"))).containsExactly("hot-key");
        assertThat(report.at("/partitions/0/bytes").isNull()).isTrue();
    }

    @Test
    void tasksStartInPartitionOrder() {
        List<Object> model = List.of(INT, "-r", 3, "--slots", 2, "--rate", "1/s");
        assertThat(Run.report("analyze", counted(Map.of(0, 2, 1, 2, 2, 4)), model)
                        .get("makespanSeconds")
                        .asDouble())
                .isEqualTo(6);
        assertThat(Run.report("analyze", counted(Map.of(0, 4, 1, 2, 2, 2)), model)
                        .get("makespanSeconds")
                        .asDouble())
                .isEqualTo(4);
    }

    private List<String> causes(List<Object> input, Object... options) {
        return Run.kinds(Run.report("analyze", input, options).get("causes"));
    }

    @Test
    void namesEachCauseAndNoOther() {
        assertThat(causes(citiesWithHot("\\N"), "-r", 10)).containsExactly("null-keys");
        assertThat(causes(citiesWithHot("NULL"), "-r", 10, "--null", "NULL")).containsExactly("null-keys");
        assertThat(causes(counted(keys(3, key -> key, 1000)), INT, "-r", 10)).containsExactly("too-few-keys");
        assertThat(causes(counted(keys(1000, key -> 10 * key, 100)), INT, "-r", 10))
                .containsExactly("uneven-partitioner");
        assertThat(causes(counted(keys(1100, key -> key, 100)), INT, "-r", 11, "--slots", 10))
                .containsExactly("partial-wave");
        assertThat(causes(counted(keys(1000, key -> key, 100)), INT, "-r", 1)).containsExactly("single-reducer");
        assertThat(causes(counted(keys(1000, key -> key, 100)), INT, "-r", 10)).isEmpty();
    }

    @Test
    void largeRecordsAreNamedWhateverIsPriced() {
        Path file = write(
                "a.csv",
                "k,n,size\n"
                        + IntStream.range(0, 400)
                                .mapToObj(key -> key + ",1000," + (key % 4 == 2 ? 1_000_000_000 : 10_000_000) + "\n")
                                .collect(joining()));
        List<Object> input = List.of(file, "-k", "k", INT, "--count", "n", "--bytes", "size", "-r", 4);
        assertThat(causes(input)).containsExactly("large-records");
        assertThat(causes(input, "--rate", "20MB/s")).containsExactly("large-records");
        assertThat(Run.report("analyze", input, "--rate", "20MB/s")
                        .get("verdict")
                        .asText())
                .isEqualTo("skewed");
    }

    @Test
    void anUndeclaredNullGetsAHint() {
        assertThat(Run.of("analyze", citiesWithHot("NULL"), "-r", 10).err()).contains("--null NULL");
    }

    @Test
    void aSampleShowsRealSkewAndNotItsOwnNoise() {
        SplittableRandom random = new SplittableRandom(5);
        List<Object> unique = counted(keys(10_000, key -> Long.toHexString(random.nextLong()), 1));
        assertThat(Run.report("analyze", unique, "-r", 500).get("verdict").asText())
                .isEqualTo("balanced");
        assertThat(Run.report("analyze", unique, "-r", 500, "--scale", 1000)
                        .get("verdict")
                        .asText())
                .isEqualTo("inconclusive");
        assertThat(Run.of("analyze", unique, "-r", 500, "--scale", 1000, "--max-imbalance", 5)
                        .exitCode())
                .isEqualTo(1);
        JsonNode scaled = Run.report("analyze", Run.ORDERS, "-k", "city", "-r", 6, "--total-records", 1_000_003);
        assertThat(scaled.get("verdict").asText()).isEqualTo("skewed");
        assertThat(Run.loads(scaled).stream().mapToLong(load -> load).sum()).isEqualTo(1_000_003);
    }

    @Test
    void aSampleOfUniqueKeysNeitherCombinesNorStarvesTheSampler() {
        List<Object> unique = List.of(Run.ORDERS, "-k", "order_id", "-r", 50, "--scale", 1000);
        assertThat(Run.report("analyze", unique, "--combiner")
                        .get("totalRecords")
                        .asLong())
                .isEqualTo(20_000_000);
        assertThat(Run.report("analyze", unique, "--partitioner", "total-order")
                        .get("imbalance")
                        .asDouble())
                .isLessThan(1.3);
    }

    @Test
    void spellingsOfOneNumberMerge() {
        JsonNode report =
                Run.report("analyze", write("a.csv", "x,id\na,007\nb,7\nc,+7\nd,8\n"), "-k", "id", INT, "-r", 2);
        assertThat(Run.hotKeys(report)).isEqualTo(Map.of("7", 3L, "8", 1L));
        assertThat(report.get("mergedSpellings").asInt()).isEqualTo(2);
    }

    @Test
    void severalColumnsAreOneTextKey() {
        JsonNode report = Run.report(
                "analyze",
                write("a.csv", "a,b\nx.y,z\nx,y.z\n"),
                "-k",
                "a",
                "-k",
                "b",
                "--key-separator",
                ".",
                "-r",
                1009);
        assertThat(report.get("distinctKeys").asInt()).isEqualTo(1);
        assertThat(report.at("/hotKeys/0/partition").asInt())
                .isEqualTo((new Text("x.y.z").hashCode() & Integer.MAX_VALUE) % 1009);
    }

    @Test
    void bytesFollowTheValueAndTheCompression() {
        Path file = write("a.csv", "k,v\nab," + "x".repeat(200) + "\n");
        // A key of 1 + 2 bytes and a value of 2 + 200, each after its length, and 6 for each map.
        assertThat(Run.report("analyze", file, "-k", "k", "--value", "v", "-r", 1, "--maps", 2)
                        .get("totalBytes")
                        .asInt())
                .isEqualTo(4 + 204 + 12);
        assertThat(Run.report("analyze", file, "-k", "k", "--value-bytes", 4, "-r", 1, "--compression-ratio", 3)
                        .get("totalBytes")
                        .asInt())
                .isEqualTo((4 + 5 + 6) / 3);
    }

    @Test
    void noReducersIsAMapOnlyJob() {
        assertThat(Run.of("analyze", Run.ORDERS, "-k", "city", "-r", 0, "--max-imbalance", 2)
                        .succeeded()
                        .out())
                .startsWith("MAP-ONLY");
    }

    @Test
    void sparkIsToldWhatAdaptiveExecutionWouldDo() {
        List<Object> spark = List.of(Run.ORDERS, "-k", "city", "-r", 8, "--partitioner", "spark-sql");
        assertThat(Run.report("analyze", spark).get("notes").toString()).contains("would not split");
        JsonNode large = Run.report("analyze", spark, "--scale", 10_000);
        assertThat(large.get("notes").toString()).contains("would split", "aggregate or a window");
        assertThat(large.at("/assumptions/bytesBasis").asText()).isEqualTo("estimate");
    }

    @Test
    void oneSampledRowThatEscapesACombinerIsNoSkew() {
        Map<Object, Long> counts = keys(200, key -> "key" + key, 50);
        counts.put("rare", 1L);
        JsonNode report =
                Run.report("analyze", counted(counts), "-r", 10, "--combiner", "--maps", 85, "--scale", 100_000);
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report.get("causes")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, inconclusive, chance alone", "500, skewed, a few huge rows"})
    void largeRecordsInASampleAreSkewOnlyIfThereAreEnoughOfThem(int largeRows, String verdict, String note) {
        Path sample = write(
                "sample.csv",
                IntStream.range(0, 200)
                        .mapToObj(key -> "key" + key + ",50,500\n")
                        .collect(joining("", "key,n,size\n", "large," + largeRows + ",200000\n")));
        JsonNode report = Run.report(
                "analyze", sample, "-k", "key", "--count", "n", "--bytes", "size", "-r", 10, "--scale", 10_000,
                "--rate", "20MB/s");
        assertThat(report.get("verdict").asText()).isEqualTo(verdict);
        assertThat(report.get("notes").toString()).contains(note);
    }

    @Test
    void theStepAfterOneReducerKeepsCalibratedSlots() throws IOException {
        assertThat(Run.of("analyze", Run.ORDERS, "-k", "city", "-r", 1, "--calibrate", new RealJob("skewed").jhist())
                        .out())
                .contains("--slots 6");
    }
}
