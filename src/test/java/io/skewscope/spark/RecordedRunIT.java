package io.skewscope.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.model.time.Merging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a recorded run alone tells: its stages' names, their keys and their times. */
class RecordedRunIT extends InFolder {
    private static final String UNMERGED = "SET spark.sql.adaptive.coalescePartitions.enabled=false";
    private static final String JOIN = "SELECT text, n FROM big JOIN small USING (k)";

    private Path log(String name, int hotPercent, String... statements) throws IOException {
        Path logs = Files.createDirectory(folder.resolve(name));
        try (RealSpark spark = new RealSpark(
                folder,
                "spark.plugins=io.skewscope.spark.KeyRecorder",
                "spark.eventLog.enabled=true",
                "spark.eventLog.dir=" + logs,
                "spark.eventLog.compress=false",
                "spark.eventLog.rolling.enabled=false",
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.sql.shuffle.partitions=12")) {
            spark.sql(
                    "CREATE TEMPORARY VIEW big AS SELECT sha1(string(id)) AS text, IF(id %% 100 < %d, 7, id) AS k FROM range(0, 10000, 1, 4)"
                            .formatted(hotPercent));
            spark.sql("CREATE TEMPORARY VIEW small AS SELECT id % 1000 AS k, id AS n FROM range(0, 1000, 1, 2)");
            Stream.of(statements).forEach(spark::sql);
        }
        try (Stream<Path> files = Files.list(logs)) {
            return files.filter(file -> file.getFileName().toString().startsWith("local-"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void aCachedJoinIsNamedWithItsKeyAndPricedAsItRan() throws IOException {
        Path log = log("cached", 60, UNMERGED, "CACHE TABLE joined AS " + JOIN);
        JsonNode real = Run.report("counters", log);
        assertThat(real.get("stageName").asText()).startsWith("join by ");
        assertThat(real.at("/hotKeys/0/key").asText()).isEqualTo("7");

        JsonNode before = Run.report("fix", "--run", log).get("before");
        assertThat(before.get("timeBasis").asText()).isEqualTo("calibrated");
        assertThat(before.get("makespanSeconds").asDouble())
                .isCloseTo(real.get("makespanSeconds").asDouble(), withinPercentage(5));
    }

    @Test
    void aStageWithoutAHeavyKeyCanBeTunedAndFixed() throws IOException {
        Path log = log("even", 0, UNMERGED, JOIN);
        assertThat(Run.report("tune", "--run", log).get("slots").asInt()).isEqualTo(2);
        assertThat(Run.report("fix", "--run", log).at("/before/verdict").asText())
                .isEqualTo("balanced");
    }

    @Test
    void oneMergedTaskThatHoldsAHotKeyIsSkewed() throws IOException {
        JsonNode report = Run.report(
                "counters", log("merged", 95, "SELECT text, rank() OVER (PARTITION BY k ORDER BY text) FROM big"));
        assertThat(Run.loads(report)).containsExactly(10_000L);
        assertThat(report.get("verdict").asText()).isEqualTo("skewed");
        assertThat(Run.kinds(report.get("causes"))).contains("hot-key");
    }

    @Test
    void partitionsAreMergedAsSparkMergesThem() throws IOException {
        String window = "SELECT text, rank() OVER (PARTITION BY k ORDER BY text) FROM big";
        JsonNode apart = Run.report("counters", log("apart", 30, UNMERGED, window));
        JsonNode merged = Run.report(
                "counters",
                log(
                        "together",
                        30,
                        "SET spark.sql.adaptive.coalescePartitions.minPartitionSize=40k",
                        "SET spark.sql.adaptive.advisoryPartitionSizeInBytes=100k",
                        window));

        double[] bytes = Run.longs(apart.get("partitions"), "bytes").stream()
                .mapToDouble(size -> size)
                .toArray();
        BitSet starts = new Merging(40 << 10, 100 << 10, true).starts(bytes, 2);
        List<Long> tasks = new ArrayList<>();
        for (int at = 0; at < bytes.length; at++) {
            tasks.add((starts.get(at) ? 0 : tasks.remove(tasks.size() - 1))
                    + Run.loads(apart).get(at));
        }
        assertThat(tasks).hasSizeBetween(3, 11).isEqualTo(Run.loads(merged));
    }

    @Test
    void aNativeEnginesShuffleIsKnownByItsKeys() throws IOException {
        String log = Files.readString(log("native", 60, UNMERGED, JOIN));
        JsonNode plain = Run.report("counters", write("plain", log));
        for (String exchange : List.of("CometExchange", "CometColumnarExchange", "PhotonShuffleExchangeSink")) {
            String renamed = log.replaceAll("(\"nodeName\":\"|\"simpleString\":\")Exchange", "$1" + exchange);
            assertThat(renamed).contains(exchange);
            assertThat(Run.report("counters", write(exchange, renamed)).get("stageName"))
                    .isEqualTo(plain.get("stageName"));
        }
    }
}
