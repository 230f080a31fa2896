package io.skewscope.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class FirstAnswerTest extends InFolder {
    private static final List<Object> BIRDS = List.of("sample-data/birdstrikes.csv", "-k", "Wildlife Species", "-r", 8);

    @ParameterizedTest
    @CsvSource({
        "sample-data/orders.csv, columns", "sample-data/orders.parquet, columns",
                "sample-data/orders-skewed.jhist, counters",
        "sample-data/spark/join-log.gz, counters", "sample-data/runs, survey",
                "src/test/resources/version-1.profile, analyze",
        "src/test/resources/truth/tez/timeline, counters", "src/test/resources/truth/pastes/ui-summary.tsv, counters"
    })
    void aPathAloneRunsTheObviousCommand(String path, String command) {
        assertThat(Run.of(path).succeeded()).isEqualTo(Run.of(command, path));
    }

    @Test
    void aPathTakesOptionsAndAProgramIsNotRunUnasked() {
        assertThat(Run.of(BIRDS).succeeded()).isEqualTo(Run.of("analyze", BIRDS));
        assertThat(Run.refusal("sample-data/spark/report.sql")).contains("analyze --sql sample-data/spark/report.sql");
        assertThat(Run.refusal("absent.csv")).contains("no such file");
        assertThat(Run.refusal("analyse", Run.ORDERS)).contains("Did you mean analyze?");
        assertThat(Run.refusal("analyze", Run.ORDERS)).contains("skewscope columns");
    }

    @ParameterizedTest
    @CsvSource({"hash, 10", "hive-tez, 10", "spark-sql, 200", "spark-rdd, 200"})
    void anAssumedCountIsStated(String partitioner, int count) {
        List<Object> command = List.of("analyze", Run.ORDERS, "-k", "city", "--partitioner", partitioner);
        assertThat(Run.of(command).out().replace('\n', ' ')).contains("an assumed " + count);
        assertThat(Run.report(command).at("/assumptions/reducersAssumed").asBoolean())
                .isTrue();
        assertThat(Run.report(command, "-r", count)
                        .at("/assumptions/reducersAssumed")
                        .asBoolean())
                .isFalse();
        assertThat(Run.of("locate", "Lima", "--partitioner", partitioner).err()).contains(count + " ", "assumed");
    }

    @Test
    void aRemedyThatPaysOnlyOnALargerJobIsRecommendedWithThatSize() {
        JsonNode small = Run.report("fix", BIRDS);
        String kind = small.get("recommendedRemedy").asText();
        long from =
                Run.ofKind(small.get("remedies"), kind).get("paysFromRecords").asLong();
        LongFunction<JsonNode> at = records ->
                Run.ofKind(Run.report("fix", BIRDS, "--total-records", records).get("remedies"), kind);

        assertThat(small.get("summary").asText()).contains("It saves time from");
        assertThat(at.apply(from).get("paysFromRecords").isNull()).isTrue();
        assertThat(Run.report("fix", BIRDS, "--total-records", from / 2)
                        .get("recommendedRemedy")
                        .isNull())
                .isTrue();
    }

    @Test
    void aBalancedJobIsOfferedNothingAtAnySize() {
        assertThat(Run.report("fix", Run.ORDERS, "-k", "order_id", "-r", 6)
                        .get("recommendedRemedy")
                        .isNull())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"columns", "analyze", "counters", "survey", "tune", "fix", "check", "locate", "profile"})
    void theShortHelpLeadsWithExamplesAndTheWholeHasGroups(String command) {
        String brief = Run.of(command, "-h").succeeded().out();
        assertThat(brief.lines()).hasSizeLessThanOrEqualTo(48);
        assertThat(brief).containsSubsequence("Examples:", "Usage:");
        assertThat(Run.of(command, "--help").out())
                .contains("\nOther:\n")
                .contains(new CommandLine(new AllCommands())
                        .getSubcommands()
                        .get(command)
                        .getCommandSpec()
                        .optionsMap()
                        .keySet());
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyspark", "kafka", "Flink"})
    void aHashThatIsNotCoveredIsSaidToBe(String name) {
        assertThat(Run.refusal("analyze", BIRDS, "--partitioner", name))
                .contains(name, "not covered")
                .doesNotContain("spark-rdd");
    }

    @ParameterizedTest
    @ValueSource(strings = {"part-0.csv|id,city\n1,Lima\n", "part-0.json|{\"id\": 1}\n", "000000_0|1\u0001Lima\n"})
    void aFolderNameIsAColumnInTextToo(String file) {
        for (String day : List.of("day=1/hour=1/", "day=1/hour=2/", "day=a%2Fb/hour=1/")) {
            write("daily/" + day + StringUtils.substringBefore(file, "|"), StringUtils.substringAfter(file, "|"));
        }
        assertThat(Run.hotKeys(Run.report("analyze", folder.resolve("daily"), "-k", "Day")))
                .isEqualTo(Map.of("1", 2L, "a/b", 1L));
    }

    @Test
    @Timeout(20)
    void bytesThatLookLikeManyLineEndsAreRefusedAtOnce() {
        assertThat(Run.refusal("counters", write("ids.bin", "\0\13\0\f".repeat(4000))))
                .contains("not a job dump");
        assertThat(Run.refusal("-r", 4, Run.ORDERS)).contains("Put that first");
    }

    /** Isolation saves 2s of 30s. A salt's second stage costs more than it saves here, and little on a large job. */
    @Test
    void aSmallGainGivesWayToAFarLargerOneOnALargeJob() {
        String rows =
                IntStream.range(0, 3000).mapToObj(at -> "s" + at + ",100\n").collect(joining());
        Path counts = write("counts.csv", "site,n\nhub,290000\n" + rows);
        List<Object> command =
                List.of("fix", counts, "-k", "site", "--count", "n", "-r", 8, "--operation", "count-distinct");
        assertThat(Run.report(command).get("recommendedRemedy").asText()).isEqualTo("salt");
        assertThat(Run.report(command, "--total-records", 590_001)
                        .get("recommendedRemedy")
                        .asText())
                .isEqualTo("isolate");
    }
}
