package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers that submit several jobs, beside their real runs. */
class ChainIT extends InFolder {
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    /** The input has 5,000 visitors once each, of whom three fifths come from BR. */
    private List<Object> words(String story) {
        String visits = IntStream.range(0, 5000)
                .mapToObj(at -> "v" + at + "\t" + (at % 5 < 3 ? "BR" : "C" + at % 40) + "\n")
                .collect(Collectors.joining());
        return List.of("Chain", story, write("visits", visits), folder.resolve("out"));
    }

    private Run run(String story, Object... command) {
        Run run = Run.of(command, "--format", "json", "--jar", jar, "--", words(story));
        assertThat(folder.toFile().list()).containsExactly("visits");
        return run;
    }

    @ParameterizedTest
    @CsvSource({
        "counters,2,second",
        "loop,3,round0",
        "temporary,2,second",
        "control,2,second",
        "old,3,old1",
        "lookup,2,second"
    })
    void everyJobHasTheLoadsOfItsRealRun(String story, int jobs, String worst) throws Exception {
        JsonNode whole = run(story, "analyze").succeeded().json();
        assertThat(whole.get("verdict").asText()).isEqualTo("skewed");
        assertThat(whole.get("jobName").asText()).isEqualTo(worst);
        assertThat(whole.get("stages")).hasSize(jobs);
        JsonNode last = run(story, "analyze", "--stage", jobs).succeeded().json();
        Path log = JobJars.run(folder, jar, words(story));
        for (JsonNode predicted : List.of(whole, last)) {
            assertThat(Run.loads(predicted))
                    .isEqualTo(Run.loads(Run.report("counters", log, "--job", "_000" + predicted.get("stageId"))));
        }
    }

    @Test
    void aJobWhoseResultIsNeverReadIsNotReduced() {
        JsonNode report =
                run("unneeded", "analyze", "--rate", "1M/s").succeeded().json();
        assertThat(report.get("verdict").asText()).isEqualTo("balanced");
        assertThat(report.get("stages")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"broken,1,this reducer is broken", "stopped,1,would delete", "endless,2,--max-jobs"})
    void aDriverThatCannotGoOnIsNeverBalanced(String story, int jobs, String why) {
        Run run = run(story, "analyze", "--max-jobs", 2, "--max-imbalance", 1.5);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.json().get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(run.json().get("stages")).hasSize(jobs);
        assertThat(run.json().get("warnings").toString()).contains(why);
    }

    @Test
    void aSampleOfMapsFeedsNoLaterJob() {
        assertThat(run("counters", "analyze", "--map-sample", 1)
                        .succeeded()
                        .json()
                        .get("verdict")
                        .asText())
                .isEqualTo("inconclusive");
    }

    @Test
    void aJobHasItsIdAndCredentialsAndAKeyIsShownByItsFields() {
        assertThat(Run.hotKeys(run("identified", "analyze").succeeded().json()))
                .containsEntry("(country=BR, salt=42)", 3000L);
    }

    @Test
    void theOtherCommandsTakeTheWorstJob() {
        assertThat(run("counters", "fix").succeeded().out()).contains("\"jobName\": \"second\"");
        assertThat(run("counters", "check").succeeded().json().get("violations"))
                .isEmpty();
    }

    private Run besideAnOldRun(String story) throws IOException {
        Files.createDirectory(folder.resolve("out-1"));
        write("out-1/part-r-00000", "old\t1\n".repeat(2000));
        return Run.of("analyze", "--stage", 2, "--format", "json", "--jar", jar, "--", words(story));
    }

    /** The driver takes one reducer for each thousand lines of its first job's output. */
    @ParameterizedTest
    @ValueSource(strings = {"stream", "lines", "listing"})
    void javasOwnClassesReadThisRunsOutputAndNotAnOldOne(String story) throws IOException {
        assertThat(besideAnOldRun(story).succeeded().json().get("partitions")).hasSize(5);
        assertThat(folder.resolve("out-1/part-r-00000")).content().hasLineCount(2000);
    }

    @Test
    void aProcessThatWouldReadAnOldRunsOutputStopsTheDriver() throws IOException {
        assertThat(besideAnOldRun("process").err()).contains("would not see what has been written");
    }

    /** The driver takes one reducer for each thousand groups that its first job's reducer noted in a side file. */
    @ParameterizedTest
    @ValueSource(strings = {"side", "stale"})
    void aDriverReadsTheSideFileOfTheWholeRun(String story) {
        if (story.equals("stale")) {
            write("out-side", "2000");
        }
        JsonNode report = Run.of("analyze", "--stage", 2, "--format", "json", "--jar", jar, "--", words(story))
                .succeeded()
                .json();
        assertThat(report.get("partitions")).hasSize(5);
    }

    @Test
    void aReducerThatWritesASideFileIsTimed() {
        assertThat(run("side", "analyze", "--stage", 1).succeeded().json().get("warnings"))
                .isEmpty();
    }
}
