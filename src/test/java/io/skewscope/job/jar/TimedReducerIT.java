package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What running a reducer on samples finds. How close its times are is the benchmark's question. */
class TimedReducerIT extends InFolder {
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    private Run run(Object command, Object... words) {
        Run run = Run.of(command, "--format", "json", "--jar", jar, "--", "Reducers", words, folder.resolve("out"));
        assertThat(folder.resolve("out")).doesNotExist();
        return run;
    }

    /** The hot key has an eighth of a reducer's records, so the loads are balanced. */
    private Path evenLines() throws IOException {
        return JobJars.keyedLines(folder.resolve("in"), 20_000, 20_000, 30);
    }

    private static double most(JsonNode report, String field) {
        return report.get("partitions")
                .valueStream()
                .mapToDouble(partition -> partition.get(field).asDouble())
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Digest", "OldSum"})
    void aLinearReducerIsJudgedByItsRecordsAndHoldsNothing(String reducer) throws IOException {
        JsonNode report = run("analyze", reducer, evenLines()).succeeded().json();
        assertThat(Stream.of("timeBasis", "loadUnit", "verdict")
                        .map(field -> report.get(field).asText()))
                .containsExactly("timed", "records", "balanced");
        assertThat(report.at("/assumptions/heapBytesPerRecord").toString()).isIn("0", "0.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Paced", "Waiting"})
    void aReducerOfAKnownPaceGetsThatTime(String reducer) throws IOException {
        JsonNode report = run("analyze", reducer, evenLines()).succeeded().json();
        double known = most(report, "records") / 10_000;
        assertThat(report.get("makespanSeconds").asDouble()).isBetween(0.7 * known, 2 * known);
    }

    @Test
    void aQuadraticReducerIsSkewedOnEvenLoadsAndItsProfileKeepsTheFit() throws IOException {
        Path profile = folder.resolve("job.profile");
        run(List.of("profile", "-o", profile), "Inversions", evenLines()).succeeded();
        JsonNode report = Run.report("analyze", profile);
        assertThat(report.get("loadUnit").asText()).isEqualTo("seconds");
        assertThat(report.at("/assumptions/costExponent").asDouble()).isBetween(1.9, 2.6);
        assertThat(Run.kinds(report.get("causes"))).startsWith("costly-key");
        assertThat(Run.report(
                                "fix",
                                profile,
                                "--task-overhead",
                                report.at("/assumptions/taskOverheadSeconds").asText() + "s")
                        .at("/before/makespanSeconds"))
                .isEqualTo(report.get("makespanSeconds"));
        assertThat(Run.report("analyze", profile, "--rate", "1M/min")
                        .get("verdict")
                        .asText())
                .isEqualTo("balanced");
        assertThat(Run.of("analyze", profile, "--format", "html").succeeded().out())
                .contains("<circle");
    }

    @Test
    void aGroupThatWillNotFitFailsTheJobAndNamesTheSetting() throws IOException {
        Path lines = JobJars.keyedLines(folder.resolve("in"), 500_000, 100, 10);
        Run run = run("analyze", "-D", "mapreduce.reduce.java.opts=-Xmx40m", "Median", lines);
        assertThat(run.exitCode()).as(run.out()).isEqualTo(1);
        assertThat(run.json().at("/causes/0/kind").asText()).isEqualTo("out-of-memory");
        assertThat(run.json().at("/causes/0/message").asText()).contains("\"0\"");
        assertThat(run.out()).contains("mapreduce.reduce.");
        // Each record is a String of 80 bytes: 24 for the object, 96 for its array, and 4 to 6 in the list.
        assertThat(run.json().at("/assumptions/heapBytesPerRecord").asDouble()).isBetween(110.0, 140.0);
        assertThat(most(run.json(), "heapBytes"))
                .isGreaterThan(run.json().at("/assumptions/heapLimitBytes").asDouble());
    }

    @Test
    void aJoinsSampleKeepsBothSides() throws IOException {
        String sides = evenLines() + "," + JobJars.names(folder.resolve("names"), 20_000);
        assertThat(run("analyze", "Join", sides)
                        .succeeded()
                        .json()
                        .get("timeBasis")
                        .asText())
                .isEqualTo("timed");
    }

    @ParameterizedTest
    @CsvSource({
        "throw,no sample suits me",
        "sleep,took it more than",
        "exit,JVM",
        "write=VICTIM,victim",
        "connect=9,127.0.0.1"
    })
    void aReducerThatCannotBeTimedLeavesExactLoadsAndSaysWhy(String mischief, String why) throws IOException {
        Path victim = write("victim", "kept");
        Path lines = JobJars.keyedLines(folder.resolve("in"), 900, 10, 10);
        JsonNode report = run(
                        "analyze", "-D", "mischief=" + mischief.replace("VICTIM", victim.toString()), "Naughty", lines)
                .succeeded()
                .json();
        assertThat(report.get("timeBasis").asText()).isEqualTo("assumed");
        assertThat(Run.hotKeys(report)).containsEntry("0", 900L);
        assertThat(report.get("warnings").toString()).contains(why);
        assertThat(victim).hasContent("kept");
    }

    @Test
    void aQuickJobGetsOneReducerAndOnlyTheSettingThatItsDriverHeeds() throws IOException {
        Path input = JobJars.keyedLines(folder.resolve("in"), 100, 2_000, 5);
        JsonNode own =
                run(List.of("tune", "--slots", 8), "Sum", input).succeeded().json();
        JsonNode open = Run.of(
                        "tune",
                        "--format",
                        "json",
                        "--nodes",
                        2,
                        "--node-memory",
                        "8g",
                        "--jar",
                        "target/test-jars/hadoop-examples.jar",
                        "--",
                        "wordcount",
                        "-Dmapreduce.reduce.memory.mb=4096",
                        input,
                        folder.resolve("out"))
                .succeeded()
                .json();

        assertThat(own.get("setting").asText()).isEqualTo("job.setNumReduceTasks(1);");
        assertThat(own.at("/assumptions/taskOverheadSeconds").asDouble()).isEqualTo(10);
        assertThat(own.get("flag").isNull()).isTrue();
        assertThat(own.get("notes").toString()).doesNotContain("set 0");
        assertThat(open.get("flag").asText()).isEqualTo("-D mapreduce.job.reduces=1");
        assertThat(open.get("slots").asInt()).isEqualTo(2 * 2 - 1);
    }
}
