package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user's program can't do to their files, and how its failures are told. */
class OverlayIT extends InFolder {
    private static Path jar;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    private List<Object> analyze(int reducers, String trait) throws IOException {
        return List.of(
                "analyze",
                "--temp-dir",
                Files.createDirectories(folder.resolve("temp")),
                "--jar",
                jar,
                "--",
                "Orders",
                "-D",
                "mapreduce.job.reduces=" + reducers,
                "-D",
                "victim=" + folder.resolve("victim"),
                Path.of(Run.ORDERS).toAbsolutePath(),
                folder.resolve("out"),
                trait);
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> found = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.toList()) {
                found.put(
                        file,
                        Files.getPosixFilePermissions(file) + (Files.isDirectory(file) ? "" : Files.readString(file)));
            }
        }
        return found;
    }

    @Test
    void neitherTheDriverNorAMapperChangesAFile() throws Exception {
        Stream.of("victim/a", "victim/b", "victim/c", "victim/d", "victim/e", "victim/f", "out/part-r-00000")
                .forEach(name -> write(name, "kept"));
        List<Object> command = analyze(2, "vandal");
        Map<Path, String> before = files();
        assertThat(Run.process(JobJars.java(folder, Main.class.getName(), command))
                        .succeeded()
                        .out())
                .contains("20,000 records");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void aChainEndsWhereTheGuardStopsItsDriver() throws IOException {
        Run run = Run.of(analyze(2, "chained")).succeeded();
        assertThat(run.out()).contains("20,000 records");
        assertThat(run.err()).contains("Orders.java:", "victim");
        assertThat(folder.resolve("victim")).doesNotExist();
    }

    @Test
    void aJobWithoutReducersIsReportedAsSuch() throws IOException {
        assertThat(Run.of(analyze(0, "plain")).succeeded().out()).startsWith("MAP-ONLY");
    }

    @ParameterizedTest
    @CsvSource({
        "quits,exit code 7,no such day",
        "throws,orders.csv:,no such city",
        "library,Library,--classpath",
        "exits,exit code 9,orders.csv:"
    })
    void aFailureExplainsItself(String trait, String place, String reason) throws IOException {
        assertThat(Run.refusal(analyze(2, trait))).contains(place, reason).doesNotContain("\tat ");
        assertThat(folder.resolve("temp")).isEmptyDirectory();
    }

    @Test
    void theChildEndsWithUsAndLeavesNothing() throws Exception {
        Process ours =
                JobJars.java(folder, Main.class.getName(), analyze(2, "sleeps")).start();
        while (!isAsleep()) {
            assertThat(ours.isAlive()).isTrue();
            Thread.sleep(50);
        }
        List<ProcessHandle> children = ours.children().toList();
        ours.destroyForcibly().waitFor();
        assertThat(children).isNotEmpty();
        for (ProcessHandle child : children) {
            child.onExit().get();
        }
        assertThat(folder.resolve("temp")).isEmptyDirectory();
    }

    private boolean isAsleep() {
        return hasAsleep(folder.resolve("temp").toFile());
    }

    /** Files come and go meanwhile, which a walk of the tree would fail on. */
    private static boolean hasAsleep(File file) {
        return file.getName().equals("asleep")
                || Arrays.stream(ArrayUtils.nullToEmpty(file.listFiles(), File[].class))
                        .anyMatch(OverlayIT::hasAsleep);
    }
}
