package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixTest extends InFolder {
    @ParameterizedTest
    @CsvSource({
        "other, ''",
        "aggregate, salt spread-nulls combiner",
        "inner-join, salt spread-nulls drop-nulls",
        "outer-join, salt spread-nulls"
    })
    void theOperationDecidesWhatIsLegal(String operation, String more) {
        JsonNode remedies = Run.report("fix", citiesWithHot(""), "-r", 10, "--maps", 20, "--operation", operation)
                .get("remedies");
        List<JsonNode> legal = remedies.valueStream()
                .takeWhile(remedy -> remedy.get("legal").asBoolean())
                .toList();
        assertThat(legal.stream().map(remedy -> remedy.get("kind").asText()))
                .containsExactlyInAnyOrder(("reducer-count rehash isolate total-order " + more)
                        .strip()
                        .split(" "));
        assertThat(legal.stream()
                        .map(remedy -> remedy.get("makespanSeconds").asDouble())
                        .toList())
                .isSorted();
    }

    /** Both are worked out from earlier sums, and not by partitioning every key again. */
    @Test
    void aCountAndACombinerGiveWhatAnalyzeDoes() {
        SplittableRandom random = new SplittableRandom(19);
        for (int round = 0; round < 12; round++) {
            Map<Object, Long> counts = new HashMap<>();
            int digits = random.nextInt(1, 14);
            IntStream.range(0, random.nextInt(1, 400))
                    .forEach(key -> counts.put("k" + key, (long) Math.pow(10, random.nextDouble(digits) - 1) + 1));
            List<Object> job = List.of(counted(counts), "--maps", 5, "--scale", random.nextInt(1, 3), "--slots", 9);
            for (JsonNode remedy :
                    Run.report("fix", job, "-r", 9, "--operation", "aggregate").get("remedies")) {
                String kind = remedy.get("kind").asText();
                if (kind.equals("reducer-count") || kind.equals("combiner")) {
                    List<Long> loads = remedy.get("partitionRecords")
                            .valueStream()
                            .map(JsonNode::asLong)
                            .toList();
                    List<String> combiner = kind.equals("combiner") ? List.of("--combiner") : List.of();
                    assertThat(loads)
                            .as(kind)
                            .isEqualTo(Run.loads(Run.report("analyze", job, "-r", loads.size(), combiner)));
                }
            }
        }
    }

    @Test
    void nothingThatKeepsKeysTogetherBeatsTheHottest() {
        SplittableRandom random = new SplittableRandom(9);
        for (int round = 0; round < 12; round++) {
            Map<Object, Long> counts = new HashMap<>();
            IntStream.range(0, random.nextInt(1, 60))
                    .forEach(key -> counts.put("k" + key, (long) Math.pow(10, random.nextDouble(7))));
            long total = counts.values().stream().mapToLong(records -> records).sum();
            for (JsonNode remedy : Run.report("fix", counted(counts), "-r", random.nextInt(1, 20), "--rate", "1/s")
                    .get("remedies")) {
                assertThat(remedy.get("partitionRecords")
                                .valueStream()
                                .mapToLong(JsonNode::asLong)
                                .sum())
                        .isEqualTo(total);
                assertThat(!remedy.get("keepsKeysTogether").asBoolean()
                                || remedy.get("makespanSeconds").asDouble() >= Collections.max(counts.values()))
                        .isTrue();
            }
        }
    }

    @Test
    void aKeyIsSplitOnlyAsWidelyAsItNeeds() {
        Map<Object, Long> counts = keys(10_000, key -> key, 1000);
        counts.put(10_000, 300_000L);
        counts.put(1, 90_000L);
        // Partition 1 stays at 189,000, which 100,000 + 300,000 / 4 is within, and a third of it is not.
        assertThat(Run.ofKind(
                                Run.report("fix", counted(counts), "--key-type", "int", "-r", 100)
                                        .get("remedies"),
                                "salt")
                        .get("summary")
                        .asText())
                .isEqualTo("Split \"10000\" 4 ways.");
    }

    @Test
    void aSplitKeysPriceIsInItsMakespan() {
        List<Object> job = List.of(citiesWithHot("Mumbai"), "-r", 10);
        assertThat(Run.ofKind(Run.report("fix", job, "--operation", "aggregate").get("remedies"), "salt")
                        .get("secondStageSeconds")
                        .asDouble())
                .isGreaterThan(20);
        JsonNode alone =
                Run.ofKind(Run.report("fix", job, "--operation", "inner-join").get("remedies"), "salt");
        JsonNode both = Run.ofKind(
                Run.report(
                                "fix",
                                job,
                                "--operation",
                                "inner-join",
                                "--other-side",
                                write("other.csv", "key,n\nMumbai,2\n"))
                        .get("remedies"),
                "salt");
        assertThat(List.of(
                        alone.get("lowerBound").asBoolean(),
                        both.get("lowerBound").asBoolean()))
                .containsExactly(true, false);
        assertThat(both.get("makespanSeconds").asDouble()
                        / alone.get("makespanSeconds").asDouble())
                .isBetween(1.5, 1.7);
    }

    @Test
    void aJoinsTwoSidesAreDiagnosedAsOne() {
        List<Object> side = citiesWithHot("Mumbai");
        JsonNode before = Run.report("fix", side, "-r", 10, "--operation", "inner-join", "--other-side", side.get(0))
                .get("before");
        assertThat(Run.kinds(before.get("causes"))).containsExactly("join-explosion");
        assertThat(Run.hotKeys(before)).containsEntry("Mumbai", 120_000_000L);
    }

    @Test
    void sqlNamesEachSidesOwnColumn() throws IOException {
        Run.of(
                        "fix",
                        citiesWithHot("Mumbai"),
                        "-r",
                        10,
                        "--partitioner",
                        "spark-sql",
                        "--operation",
                        "inner-join",
                        "--other-side",
                        write("towns.csv", "town,n\nMumbai,1\n"),
                        "--other-key",
                        "town",
                        "--emit",
                        folder)
                .succeeded();
        assertThat(folder.resolve("remedy.sql"))
                .content()
                .contains("WHEN l.`key` = 'Mumbai'", "WHEN r.`town` = 'Mumbai'");
    }

    @Test
    void saysSoWhenNothingHelpsAndWritesNothing() {
        Run run = Run.of(
                        "fix",
                        counted(keys(1000, key -> key, 10_000)),
                        "--key-type",
                        "int",
                        "-r",
                        10,
                        "--emit",
                        folder.resolve("out"))
                .succeeded();
        assertThat(run.out()).contains("No legal remedy", "more remedies gain under 5%");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void emitsNoIllegalRemedyAndReplacesNoFile() {
        List<Object> job =
                List.of(citiesWithHot("Mumbai"), "-r", 10, "--emit", folder.resolve("out"), "--remedy", "salt");
        assertThat(Run.refusal("fix", job)).contains("would change the result");
        Path mine = write("out/MergeStage.java", "mine");
        assertThat(Run.refusal("fix", job, "--operation", "aggregate")).contains("--force");
        assertThat(mine).hasContent("mine");
        assertThat(folder.resolve("out/driver.txt")).doesNotExist();
        Run.of("fix", job, "--operation", "aggregate", "--force").succeeded();
        assertThat(mine).content().contains("class MergeStage");
    }

    @ParameterizedTest
    @CsvSource({"1000000, 100", "600, 50"})
    void eachPieceOfASplitKeyIsCombinedApart(long records, long onEachReducer) {
        JsonNode report = Run.report(
                "fix",
                counted(Map.of("hot", records)),
                "-r",
                12,
                "--combiner",
                "--maps",
                100,
                "--operation",
                "aggregate");
        assertThat(Run.ofKind(report.get("remedies"), "salt")
                        .get("partitionRecords")
                        .valueStream()
                        .mapToLong(JsonNode::asLong)
                        .max())
                .hasValue(onEachReducer);
    }

    @Test
    void aJoinsRecordsCannotBeCombined() {
        List<Object> side = citiesWithHot("Mumbai");
        assertThat(Run.refusal(
                        "fix", side, "-r", 10, "--operation", "inner-join", "--other-side", side.get(0), "--combiner"))
                .contains("Leave out --combiner");
    }

    @ParameterizedTest
    @CsvSource({"Mumbai, 8000", "'', 8001"})
    void nullKeysAreMendedOnBothSidesOfAJoin(String oneMoreKey, long dropped) {
        Map<Object, Long> counts = keys(1000, key -> "k" + key, 10);
        counts.put(oneMoreKey, 1L);
        JsonNode remedies = Run.report(
                        "fix",
                        counted(counts),
                        "-r",
                        8,
                        "--rate",
                        "1/s",
                        "--operation",
                        "inner-join",
                        "--other-side",
                        write("other.csv", "key,n\n,8000\nk1,1\n"))
                .get("remedies");
        assertThat(Run.ofKind(remedies, "drop-nulls").get("summary").asText().replace(",", ""))
                .contains(dropped + " records");
        assertThat(Run.ofKind(remedies, "spread-nulls").get("imbalance").asDouble())
                .isLessThan(1.2);
    }
}
