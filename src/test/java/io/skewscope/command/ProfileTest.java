package io.skewscope.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest extends InFolder {
    private Path profile(String name, Object... arguments) {
        Run.of("profile", arguments, "-o", folder.resolve(name)).succeeded();
        return folder.resolve(name);
    }

    /** This file is as the first release wrote it. Never change it. */
    @Test
    void versionOneOpensWhole() throws IOException {
        Path stored = Path.of("src/test/resources/version-1.profile");
        JsonNode hive = Run.report("analyze", stored, "-r", 2, "--partitioner", "hive-v2");
        assertThat(Run.hotKeys(hive)).isEqualTo(Map.of("NULL, 7", 18L, "研发, 7", 8L, "Z\\xfc, 7", 4L, ", 7", 1L));
        assertThat(hive.at("/hotKeys/0/columns").toString()).isEqualTo("[null,\"7\"]");
        assertThat(Run.hotKeys(Run.report("analyze", stored, "-r", 2)))
                .containsEntry("\t7", 17L)
                .containsEntry("\\N\t7", 2L);
        assertThat(Files.readString(profile("again", stored)).replaceFirst(",\"checksum\":\"\\w+\"", ""))
                .isEqualTo(Files.readString(stored));
    }

    @ParameterizedTest
    @ValueSource(strings = {"p", "p.gz", "p.zst"})
    void everyCommandGivesTheSameResult(String name) throws IOException {
        List<Object> data = List.of(Run.ORDERS, "-k", "city");
        Path profile = profile(name, data);
        Map<String, List<Object>> commands = Map.of(
                "partitions",
                List.of("analyze", "-r", 6),
                "candidates",
                List.of("tune", "--slots", 4),
                "remedies",
                List.of("fix", "-r", 6, "--operation", "aggregate"),
                "hotKeys",
                List.of("counters", new RealJob("skewed").jhist(), "--data"));
        commands.forEach(
                (field, command) -> assertThat(Run.report(command, profile).get(field))
                        .isNotEmpty()
                        .isEqualTo(Run.report(command, data).get(field)));
    }

    @Test
    void profilesAddUpIfTheirTypesAgree() {
        Path text = profile("text", Run.ORDERS, "-k", "order_id");
        assertThat(Run.report("analyze", text, profile("again", Run.ORDERS, "-k", "order_id"), "-r", 2)
                        .get("totalRecords")
                        .asInt())
                .isEqualTo(40_000);
        assertThat(Run.refusal(
                        "analyze", text, profile("long", Run.ORDERS, "-k", "order_id", "--key-type", "long"), "-r", 2))
                .contains("(text)", "(long)");
        assertThat(Run.refusal("analyze", text, "-k", "city", "-r", 2)).contains("counts by order_id");
    }

    @Test
    void aCutOrNewerProfileIsRefused() throws IOException {
        String whole = Files.readString(profile("whole", Run.ORDERS, "-k", "city"));
        for (int kept : List.of(60, whole.indexOf('\n') + 1, whole.length() / 2, whole.lastIndexOf('{'))) {
            assertThat(Run.refusal("analyze", write("short", whole.substring(0, kept)), "-r", 2, "--skip-bad-rows"))
                    .contains("short", "cut");
        }
        assertThat(Run.refusal("analyze", write("newer", whole.replace("Version\":1", "Version\":999")), "-r", 2))
                .contains("999", "Upgrade");
    }

    @Test
    void aFailedRunLeavesNothingAndNoFileIsReplacedUnasked() {
        Path bad = write("in/bad.csv", "a,b\n1,2\n3\n");
        Run.refusal("profile", bad, "-k", "b", "-o", folder.resolve("p"));
        assertThat(folder.toFile().list()).containsExactly("in");
        assertThat(Run.refusal("profile", Run.ORDERS, "-k", "city", "-o", bad)).contains("--force");
        assertThat(Run.refusal("profile", Run.ORDERS, "-k", "city", "-o", bad, "--force", "--engine", "mapreduce"))
                .contains("not overwritten");
    }

    @ParameterizedTest
    @ValueSource(strings = {"p", "p.gz", "p.zst"})
    void theSameCountsMayBeSavedAgainAndOthersOnlyByForce(String name) throws IOException {
        byte[] first = Files.readAllBytes(profile(name, Run.ORDERS, "-k", "city"));
        Path again = profile(name, Run.ORDERS, "-k", "city");
        assertThat(Run.refusal("profile", Run.ORDERS, "-k", "amount", "-o", again))
                .contains("exists already", "--force");
        assertThat(again).hasBinaryContent(first);
        assertThat(Files.readAllBytes(profile(name, Run.ORDERS, "-k", "amount", "--force")))
                .isNotEqualTo(first);
    }

    private List<Object> onTheLocalRunner() {
        return List.of(
                "--engine",
                "mapreduce",
                "-D",
                "mapreduce.input.fileinputformat.split.maxsize=90000",
                "-D",
                "mapreduce.job.reduces=3",
                "-D",
                "mapreduce.task.io.sort.mb=4",
                "--temp-dir",
                folder);
    }

    private String assertSameProfile(Object... input) {
        Run run = Run.of("profile", input, onTheLocalRunner(), "-o", folder.resolve("by-job"))
                .succeeded();
        assertThat(folder.resolve("by-job")).hasSameBinaryContentAs(profile("local", input));
        assertThat(folder.toFile().list()).noneMatch(name -> name.contains("skewscope"));
        return run.err();
    }

    @ParameterizedTest
    @CsvSource({"spark/orders.seq, key", "spark/orders.parquet, city"})
    void mapReduceWritesTheSameProfileOfClusterFormats(String file, String key) {
        assertThat(assertSameProfile(Run.TRUTH.resolve(file), "-k", key)).contains("local runner");
    }

    @Test
    void mapReduceWritesTheSameProfileOfUntidyText() throws IOException {
        String orders = Files.readString(Path.of(Run.ORDERS));
        write("in/a [1].csv", "\ufeffOrders\r\n" + orders.replace("\n", "\r\n") + "\r\nshort\r\n");
        write("in/b.csv.gz", gzip(orders.getBytes(UTF_8)));
        write("in/c.jsonl", "{\"city\":null,\"amount\":1}\n".repeat(5000));
        write("in/d.csv", "");
        assertThat(assertSameProfile(folder.resolve("in"), "-k", "city", "-k", "amount", "--skip-bad-rows"))
                .contains("a [1].csv:20004");
    }

    @Test
    void aQuotedLineBreakDeepInAFileIsNoticed() {
        Path file = write(
                "late.csv",
                "k,v\n" + ("a," + "x".repeat(100) + "\n").repeat(10_500) + "b,\""
                        + "c,looks like a row\n".repeat(10_000) + "\"\nd,1\n");
        assertThat(assertSameProfile(file, "-k", "k")).contains("Counting again");
    }

    @Test
    void mapReduceNamesABadRowsLine() throws IOException {
        Path file = write("bad.csv", Files.readString(Path.of(Run.ORDERS)) + "short\n");
        assertThat(Run.refusal("profile", file, "-k", "city", onTheLocalRunner(), "-o", folder.resolve("p")))
                .contains("bad.csv:20002");
    }

    @Test
    void aPositionCannotPickAColumnOfAProfile() {
        Path profile = folder.resolve("cities.profile");
        Run.of("profile", Run.ORDERS, "-k", "city", "-o", profile).succeeded();
        assertThat(Run.refusal("analyze", profile, "-k", 3, "-r", 7)).contains("counts by city");
        assertThat(Run.of("analyze", profile, "-k", "City", "-r", 7).succeeded().err())
                .isEmpty();
    }

    @Test
    void aStoredProfileOfAJobOpensWithoutItsJar() {
        JsonNode report = Run.report("analyze", "src/test/resources/version-2.profile");
        assertThat(Run.loads(report)).containsExactly(1960L, 13023L, 1174L, 3843L);
        assertThat(Run.longs(report.get("partitions"), "keys")).containsExactly(16L, 15L, 13L, 18L);
    }
}
