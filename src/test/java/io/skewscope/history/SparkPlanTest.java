package io.skewscope.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkPlanTest extends InFolder {
    private static final Path TRAPS = Run.TRUTH.resolve("traps");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "join_coalesced",
                "join_skew_split",
                "join_explode",
                "window",
                "join_to_date",
                "join_implicit_cast",
                "join_no_aqe",
                "groupby_collect_list",
                "codec_lz4",
                "codec_snappy",
                "codec_lzf"
            })
    void theDataAloneNamesTheKey(String name) throws IOException {
        RealQuery query = RealQuery.named(name);
        JsonNode report = Run.report("counters", query.log(), query.data());
        assertThat(Run.loads(report)).isEqualTo(query.longs("task_records"));
        assertThat(report.at("/hotKeys/0/key")).isEqualTo(query.expected().get("hot_key"));
        assertThat(report.at("/hotKeys/0/partition")).isEqualTo(query.expected().at("/hot_key_tasks/0"));
        if (query.expected().has("task_output_rows")) {
            assertThat(Run.longs(report.get("partitions"), "outputRows")).isEqualTo(query.longs("task_output_rows"));
        }
    }

    @Test
    void anExpressionIsNeverGuessed() throws IOException {
        RealQuery query = RealQuery.named("join_lower_trim");
        JsonNode report = Run.report("counters", query.log(), query.data());
        assertThat(report.get("hotKeys")).isEmpty();
        assertThat(report.at("/shuffleKeys/0").toString())
                .isEqualTo("{\"table\":\"clicks.csv\",\"expressions\":[\"lower(trim(email, None))\"]}");
        assertThat(report.get("warnings").toString()).contains("--sql");
    }

    @Test
    void otherDataBlamesNoKey() throws IOException {
        List<String> lines = Files.readAllLines(RealQuery.table("clicks"));
        Path fewer = write("clicks.csv", String.join("\n", lines.subList(0, lines.size() - 50)));
        assertThat(Run.report("counters", RealQuery.named("window").log(), "--data", fewer)
                        .get("hotKeys"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "join_skew_split|split a skewed partition among several tasks, as it was above both 48 KiB",
                "join_coalesced|is not above 256 MiB",
                "window|can't split a partition of an aggregate or a window"
            })
    void adaptiveExecutionIsToldAsItWas(String name, String words) throws IOException {
        assertThat(Run.report("counters", RealQuery.named(name).log())
                        .get("notes")
                        .toString())
                .contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"join_no_aqe", "rdd_groupbykey"})
    void aRunWithoutItHearsNothingOfIt(String name) throws IOException {
        assertThat(Run.report("counters", RealQuery.named(name).log()).toString())
                .doesNotContain("daptive execution")
                .contains("\"adaptiveSplit\":null");
    }

    @Test
    void aUnionsOtherTasksAreNoEmptyPartitions() {
        JsonNode report = Run.report("counters", TRAPS.resolve("union.log.gz"));
        assertThat(report.get("verdict").asText()).isEqualTo("balanced");
        assertThat(Run.loads(report)).doesNotContain(0L);
    }

    @Test
    void aCompactedLogPassesNoGate() {
        Run run = Run.of("counters", TRAPS + "/eventlog_v2_*", "--max-imbalance", 1.5);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("compacted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"codec_lz4", "codec_snappy", "codec_lzf"})
    void aDamagedLogIsNamed(String name) throws IOException {
        byte[] whole = Files.readAllBytes(RealQuery.named(name).log());
        for (int length : List.of(12, 300, whole.length / 2, whole.length - 900)) {
            Run run = Run.of("counters", write("cut", Arrays.copyOf(whole, length)));
            assertThat(run.exitCode()).as(run.err()).isIn(0, 2);
            assertThat(run.err()).contains(folder.resolve("cut").toString());
        }
    }
}
