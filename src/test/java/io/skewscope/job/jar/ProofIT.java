package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which remedies a job's own reducer allows, and their proofs. */
class ProofIT extends InFolder {
    private static final List<Object> LARGE = List.of("fix", "--total-records", "5000M", "--format", "json");
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    private Path lines() throws IOException {
        return JobJars.keyedLines(folder.resolve("in"), 30_000, 1000, 10);
    }

    private Run fix(List<Object> reducer, Object... options) throws IOException {
        Run run = Run.of(LARGE, options, "--jar", jar, "--", "Reducers", reducer, lines(), folder.resolve("out"));
        assertThat(folder.resolve("out")).doesNotExist();
        return run;
    }

    private static List<Long> records(JsonNode run) {
        return run.get("partitionRecords").valueStream().map(JsonNode::asLong).toList();
    }

    @ParameterizedTest
    @CsvSource({"Sum,salt", "OldSum,salt", "OldSum,isolate", "Sum,total-order"})
    void aProvedRemedyHasThePromisedLoads(String reducer, String remedy) throws IOException {
        JsonNode report =
                fix(List.of(reducer), "--remedy", remedy, "--prove").succeeded().json();
        assertThat(report.get("operation").asText()).isEqualTo("aggregate");
        assertThat(report.at("/proof/sameOutput").asBoolean())
                .as("%s", report.get("proof"))
                .isTrue();
        assertThat(report.at("/proof/outputRecords").asLong()).isEqualTo(1001);
        long scale = 5_000_000_000L / 40_000;
        assertThat(records(report.at("/proof/before")))
                .isEqualTo(Run.loads(report.get("before")).stream()
                        .map(load -> load / scale)
                        .toList());
        assertThat(records(report.at("/proof/after")))
                .zipSatisfy(
                        records(Run.ofKind(report.get("remedies"), remedy)),
                        (real, promised) -> assertThat(real).isCloseTo(promised / scale, withinPercentage(2)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Mean", "Median", "Distinct"})
    void aReducerThatDoesNotMergeIsNeverReusedWhateverTheUserCallsIt(String reducer) throws IOException {
        JsonNode report =
                fix(List.of(reducer), "--operation", "aggregate").succeeded().json();
        assertThat(report.get("remedies")
                        .valueStream()
                        .filter(remedy -> remedy.get("legal").asBoolean())
                        .map(remedy -> remedy.get("kind").asText()))
                .isNotEmpty()
                .doesNotContain("salt", "combiner");
    }

    @Test
    void aRemedyThatChangesTheResultIsRefutedAndNotWritten() throws IOException {
        Run run = fix(List.of("Count"), "--remedy", "combiner", "--prove", "--emit", folder.resolve("code"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.json().at("/proof/firstDifference").asText()).contains("30000", "0 times under the remedy");
        assertThat(folder.resolve("code")).doesNotExist();
    }

    @Test
    void aJobWhoseOutputVariesDoesNotBlameTheRemedy() throws IOException {
        JsonNode proof = fix(List.of("-D", "mischief=random", "Naughty"), "--remedy", "isolate", "--prove")
                .json()
                .get("proof");
        assertThat(proof.get("outcome").asText()).isEqualTo("undecided");
        assertThat(proof.get("message").asText()).contains("differs from run to run");
    }

    @Test
    void aSampleOfMapsIsProvedAndSaysSo() throws IOException {
        JsonNode proof = fix(List.of("Sum"), "--map-sample", 2, "--prove")
                .succeeded()
                .json()
                .get("proof");
        assertThat(proof.get("mapsRun").asInt()).isEqualTo(2);
        assertThat(records(proof.get("before")).stream().mapToLong(load -> load).sum())
                .isEqualTo(20_000);
        assertThat(proof.get("message").asText()).contains("the same", "only 2 maps");
    }

    @ParameterizedTest
    @ValueSource(strings = {"combiner", "salt"})
    void aStreamingSumIsProved(String remedy) throws IOException {
        Path script = write("sum.awk", """
                function flush() { if (NR > 1) printf "%s\\t%.0f\\n", key, sum }
                NR == 1 || $1 != key { flush(); key = $1; sum = 0 }
                { sum += $2 }
                END { if (NR > 0) printf "%s\\t%.0f\\n", key, sum }
                """);
        JsonNode proof = Run.of(
                        LARGE,
                        "--remedy",
                        remedy,
                        "--prove",
                        "--jar",
                        JobJars.STREAMING,
                        "--",
                        "-numReduceTasks",
                        4,
                        "-mapper",
                        "cat",
                        "-reducer",
                        "awk -f " + script,
                        "-input",
                        lines(),
                        "-output",
                        folder.resolve("out"))
                .succeeded()
                .json()
                .get("proof");
        assertThat(proof.get("sameOutput").asBoolean()).as("%s", proof).isTrue();
        assertThat(Collections.max(records(proof.get("after"))))
                .isLessThan(Collections.max(records(proof.get("before"))) / 2);
    }

    @Test
    void dataAloneCannotBeProved() {
        assertThat(Run.refusal("fix", Run.ORDERS, "-k", "city", "-r", 4, "--prove"))
                .contains("--jar", "--sql");
    }
}
