package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways to split or shrink a hot key that samples of a job's own reducer show, each proved by real runs. */
class SplitKeyIT extends InFolder {
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    private List<Object> job(String kind, Object... options) throws IOException {
        return List.of(
                options,
                "--jar",
                jar,
                "--",
                "Splittable",
                kind,
                JobJars.keyedLines(folder.resolve("in"), 12_000, 100, 30),
                JobJars.names(folder.resolve("names"), 1000),
                folder.resolve("out"));
    }

    private JsonNode fix(Object... words) {
        return Run.of("fix", "--total-records", "5M", "--task-overhead", "0s", "--format", "json", words)
                .succeeded()
                .json();
    }

    private static long heaviest(JsonNode run) {
        return run.get("partitionRecords")
                .valueStream()
                .mapToLong(JsonNode::asLong)
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "Count,salt,AddingReducer.java MergeStage.java SaltingPartitioner.java",
        "Cents,salt,AddingReducer.java MergeStage.java SaltingPartitioner.java",
        "First,salt,MergeStage.java SaltingPartitioner.java",
        "FileForEachKey,salt,SaltingPartitioner.java",
        "Join,salt,CopyingMapper.java SaltingPartitioner.java",
        "OldJoin,salt,CopyingMapper.java SaltingPartitioner.java",
        "Digits,combiner,DistinctCombiner.java"
    })
    void theHotKeyIsCured(String kind, String remedy, String classes) throws IOException {
        Path code = folder.resolve("code");
        JsonNode report = fix(job(kind, "--remedy", remedy, "--emit", code));
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
        assertThat(heaviest(report.at("/proof/after"))).isLessThan(heaviest(report.at("/proof/before")) / 2);
        assertThat(code.toFile().list()).containsExactlyInAnyOrder((classes + " driver.txt").split(" "));
        assertThat(report.get("warnings").toString()).doesNotContain("not timed");
    }

    @ParameterizedTest
    @CsvSource({"Audited,a=b", "OldNamedByKey,a=b", "Join,unmatched=none"})
    void aKeyIsNotSplitWhereRecordsWouldBeLostOrAdded(String kind, String property) throws IOException {
        JsonNode remedies = fix(job(kind, "-D", property)).get("remedies");
        assertThat(Run.ofKind(remedies, "salt").get("legal").asBoolean()).isFalse();
        assertThat(Run.ofKind(remedies, "combiner").get("legal").asBoolean()).isFalse();
    }

    @Test
    void aHotKeyIsSplitEvenWhereTheOtherGroupsTakeMostOfTheTime() throws IOException {
        JsonNode salt = Run.ofKind(
                Run.of("fix", "--format", "json", job("SlowStart")).json().get("remedies"), "salt");
        assertThat(salt.get("legal").asBoolean()).isTrue();
        assertThat(heaviest(salt)).isLessThan(12_000);
    }

    @Test
    void aDriverThatReadsASideFileIsMeasured() throws IOException {
        JsonNode report = fix(job("SideFiles", "--prove"));
        assertThat(report.at("/before/reducers").asInt()).isEqualTo(4);
        assertThat(report.at("/proof/remedy").asText()).isEqualTo("salt");
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
    }

    @Test
    void aResultThatDependsOnTheValuesOrderIsNotBlamedOnASplit() throws IOException {
        JsonNode report = Run.of("fix", "--format", "json", job("AsTheyCome", "--remedy", "rehash", "--prove"))
                .json();
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("differs");
        assertThat(report.get("next").asText()).startsWith("Have the reducer sort a key's values");
    }

    @Test
    void aKeyClassWithoutAHashCodeGetsNoRemedy() throws IOException {
        assertThat(Run.refusal("fix", job("Unhashed")).replaceAll("\\s+", " "))
                .contains("a hashCode() that is the same");
    }

    @Test
    void aSmallInputStillGetsTheRemedyThatEndsItsSkew() throws IOException {
        assertThat(Run.of("fix", "--format", "json", job("First"))
                        .json()
                        .get("recommendedRemedy")
                        .asText())
                .isEqualTo("salt");
    }

    @Test
    void aProfileKeepsWhatWasFound() throws IOException {
        Path profile = folder.resolve("join.profile");
        Run.of("profile", "-o", profile, job("Join")).succeeded();
        fix(profile, "--remedy", "salt", "--emit", folder.resolve("code"));
        assertThat(folder.resolve("code/CopyingMapper.java")).content().contains("Splittable$Names");
    }

    @Test
    void theFieldThatAJobsOwnPartitionerReadsIsNamed() throws IOException {
        JsonNode cause = Run.of("analyze", "--format", "json", job("ByShop"))
                .succeeded()
                .json()
                .at("/causes/0");
        assertThat(cause.get("kind").asText()).isEqualTo("hot-prefix");
        assertThat(cause.get("message").asText()).contains("12,000 keys that share \"s0\"");
    }

    @Test
    void aReducerThatNothingMergesIsNotOfferedAsAnAggregate() throws IOException {
        Path lines = JobJars.keyedLines(folder.resolve("in"), 12_000, 100, 30);
        List<Object> mean = List.of("--jar", jar, "--", "Reducers", "Mean", lines, folder.resolve("out"));
        String report = Run.of("fix", "--total-records", "500M", "--all", mean)
                .succeeded()
                .out();
        assertThat(report.replaceAll("\\s+", " "))
                .contains("NO FIX", "a mean as a sum and a count")
                .doesNotContain("aggregate or", "for aggregate", "--operation aggregate");
    }

    @ParameterizedTest
    @CsvSource({"$2,-reducer 'sh /", "1,-reducer AddingReducer"})
    void streamingsCodeHasTheJobsOwnWords(String term, String merger) throws IOException {
        Path script = write(
                "add.awk",
                "{ sum[$1] += " + term + " } END { for (key in sum) printf \"%s\\t%.0f\\n\", key, sum[key] }");
        Path lines = JobJars.keyedLines(folder.resolve("in"), 12_000, 100, 30);
        Path sorted = write("add.sh", "awk -f " + script + " | LC_ALL=C sort");
        JsonNode report = fix(
                "--remedy",
                "salt",
                "--emit",
                folder.resolve("code"),
                "--jar",
                JobJars.STREAMING,
                "--",
                "-numReduceTasks",
                4,
                "-mapper",
                "cat",
                "-reducer",
                "sh " + sorted,
                "-input",
                lines,
                "-output",
                folder.resolve("out"));
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
        assertThat(folder.resolve("code/driver.txt"))
                .content()
                .contains(merger, folder.resolve("out-partials").toString())
                .doesNotContain("YOUR_");
    }
}
