package io.skewscope.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HarmlessTest extends InFolder {
    private static final List<Object> ORDERS = List.of(Run.ORDERS, "-k", "city", "-r", 4);

    private void spares(Path file, Object... arguments) throws IOException {
        byte[] before = Files.readAllBytes(file);
        for (Path name : List.of(file, Files.createSymbolicLink(folder.resolve("link-" + file.getFileName()), file))) {
            assertThat(Run.refusal(arguments, "--format", "json", "-o", name)).contains("is an input");
        }
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void noOutputReplacesWhatIsRead() throws IOException {
        Path source = Files.copy(
                Path.of("sample-data/partitioners/NullSaltingPartitioner.java"),
                folder.resolve("NullSaltingPartitioner.java"));
        spares(source, "analyze", ORDERS, "--partitioner", source);
        spares(write("lib/a.jar", "jar"), "analyze", ORDERS, "--classpath", folder + "/lib/*");
        spares(write("q.sql", "SELECT 1"), "analyze", "--sql", folder.resolve("q.sql"));
        spares(write("app.jar", "jar"), "analyze", "--jar", folder.resolve("app.jar"));
        Path history = Files.copy(new RealJob("skewed").jhist(), folder.resolve("a.jhist"));
        spares(write("job_1798218940242_0001_conf.xml", "<configuration/>"), "counters", history);
    }

    @Test
    void twoOutputsShareNoPath() {
        Path both = folder.resolve("both");
        assertThat(Run.refusal(
                        "analyze",
                        ORDERS,
                        "--partitioner",
                        "total-order",
                        "--write-partition-file",
                        both,
                        "-o",
                        folder + "/./both"))
                .contains("two outputs");
        assertThat(Run.refusal(
                        "fix", ORDERS, "--remedy", "rehash", "--emit", folder, "-o", folder.resolve("driver.txt")))
                .contains("two outputs");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void emittedCodeIsWholeOrAbsent() {
        write("MergeStage.java/inside", "");
        Run.refusal("fix", ORDERS, "--operation", "aggregate", "--remedy", "salt", "--emit", folder, "--force");
        assertThat(folder.toFile().list()).containsExactly("MergeStage.java");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "csv", "html"})
    void aFullDiskIsExitTwo(String format) {
        assertThat(Run.refusal("analyze", Run.ORDERS, "-k", "city", "-r", 500, "--format", format, "-o", "/dev/full"))
                .contains("No space left");
    }

    @Test
    void noTotalOverflows() {
        assertThat(Run.refusal("analyze", ORDERS, "--value-bytes", 10_000, "--total-records", "1e15"))
                .contains("limit");
        assertThat(Run.refusal("counters", write("t.csv", "partition,records\n0,9e14\n1,9e14\n")))
                .contains("t.csv", "limit");
    }

    @ParameterizedTest
    @CsvSource({"Mumbai,Mumbam", ":6033,:6034", "[\"text\"],[\"bytes\"]"})
    void aChangedProfileFailsItsChecksum(String was, String now) throws IOException {
        Path profile = folder.resolve("p");
        Run.of("profile", Run.ORDERS, "-k", "city", "-o", profile).succeeded();
        String text = Files.readString(profile);
        Run.of("analyze", write("later", text.replace("}\n", ",\"later\":1}\r\n")), "-r", 4)
                .succeeded();

        assertThat(Run.refusal("analyze", write("changed", text.replace(was, now)), "-r", 4))
                .contains("checksum");
    }

    @Test
    void aSecretIsNotRepeated() {
        Run run = Run.of(
                        "analyze",
                        ORDERS,
                        "-D",
                        "fs.s3a.secret.key=wJalrXUtn",
                        "-Dmy.url=jdbc:x://db?password=hunter22",
                        "-D",
                        "io.file.buffer.size=8192")
                .succeeded();
        assertThat(run.out() + run.err())
                .doesNotContain("wJalrXUtn", "hunter22")
                .contains("fs.s3a.secret.key=HIDDEN", "io.file.buffer.size=8192");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--other-key=x",
                "--force",
                "--time-zone=UTC",
                "--sample-size=5",
                "--key-separator=:",
                "--classpath=."
            })
    void anOptionWithNoEffectIsNamed(String option) {
        assertThat(Run.of("analyze", ORDERS, option).succeeded().err())
                .contains(option.replaceFirst("=.*", "") + " has no effect");
    }

    @Test
    void aDamagedLogIsNotCalledUnfinished() throws IOException {
        byte[] log = Zstd.compress(
                new GZIPInputStream(Files.newInputStream(Path.of("sample-data/spark/join-log.gz"))).readAllBytes());
        Arrays.fill(log, log.length / 4, log.length / 4 + 64, (byte) 0);
        assertThat(Run.of("counters", write("log", log)).err())
                .contains("damaged")
                .doesNotContain("unfinished");
    }
}
