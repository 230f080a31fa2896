package io.skewscope.job.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard, in the packaged jar, on this Java and on any other that {@code OTHER_JAVA_HOME} names. */
@EnabledOnOs(OS.LINUX)
class GuardIT extends InFolder {
    private static final String NO_SANDBOX = "-Djna.nounpack=true -Djna.nosys=true";

    private static Path jar;

    private Path victim;
    private Path input;

    @BeforeAll
    static void build(@TempDir Path built) throws IOException {
        jar = JobJars.build(built, JobJars.SOURCES);
    }

    @BeforeEach
    void writeFiles() {
        victim = write("kept/ledger.txt", "kept");
        input = write("in.txt", "line\na\nb\na\n");
    }

    static Stream<String> javas() {
        return Stream.concat(
                Stream.of(System.getProperty("java.home")), Stream.ofNullable(System.getenv("OTHER_JAVA_HOME")));
    }

    static Stream<Arguments> routes() {
        return javas().flatMap(java -> Stream.of(
                        "stream",
                        "random-access",
                        "write",
                        "channel",
                        "delete",
                        "nio-delete",
                        "rename",
                        "move",
                        "copy",
                        "mode",
                        "symlink",
                        "hard-link",
                        "thread",
                        "rm",
                        "shell",
                        "redirect")
                .map(how -> Arguments.of(java, how)));
    }

    private ProcessBuilder careless(String where, String how, Object target, String... options) {
        return Run.jar(
                List.of("-XX:TieredStopAtLevel=1"),
                "analyze",
                options,
                "--jar",
                jar,
                "--",
                "Careless",
                where,
                how,
                target,
                input);
    }

    private static ProcessBuilder on(String javaHome, ProcessBuilder command) {
        List<String> words = new ArrayList<>(command.command());
        words.set(0, javaHome + "/bin/java");
        return command.command(words);
    }

    private void assertStopped(ProcessBuilder command, String... naming) throws Exception {
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(victim);
        Run run = Run.process(command);
        assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
        assertThat(run.err()).contains(naming);
        assertThat(victim).hasContent("kept");
        assertThat(victim.getParent().toFile().list()).hasSize(1);
        assertThat(Files.getPosixFilePermissions(victim)).isEqualTo(mode);
    }

    /** A partitioner that is called on data runs in Skewscope's own JVM, where only the guard inside Java protects the file. */
    @ParameterizedTest
    @MethodSource("routes")
    void everyRouteIsStoppedAndNamed(String java, String how) throws Exception {
        assertStopped(
                on(
                        java,
                        Run.jar(
                                List.of("-XX:TieredStopAtLevel=1"),
                                "analyze",
                                input,
                                "-k",
                                "line",
                                "-r",
                                2,
                                "--partitioner",
                                "Careless$Places",
                                "--classpath",
                                jar,
                                "-D",
                                "where=partitioner",
                                "-D",
                                "how=" + how,
                                "-D",
                                "target=" + victim)),
                victim.toString(),
                "Careless.java:");
    }

    @ParameterizedTest
    @CsvSource({"driver,write", "driver,rm", "mapper,move", "mapper,shell", "partitioner,delete", "comparator,stream"})
    void everyPartOfAJobIsGuarded(String where, String how) throws Exception {
        assertStopped(careless(where, how, victim), victim.toString(), "Careless.java:");
    }

    @ParameterizedTest
    @MethodSource("javas")
    void temporaryFilesAndProcessesThatOnlyReadAreLeftAlone(String java) throws Exception {
        assertThat(Run.process(on(java, careless("mapper", "harmless", victim)))
                        .succeeded()
                        .out())
                .contains("4 records");
    }

    @Test
    void aStreamingScriptIsContained() throws Exception {
        assertStopped(
                Run.jar(
                        List.of(),
                        "analyze",
                        "--jar",
                        JobJars.STREAMING,
                        "--",
                        "-input",
                        input,
                        "-output",
                        folder.resolve("out"),
                        "-mapper",
                        "tee " + victim,
                        "-reducer",
                        "cat",
                        "-numReduceTasks",
                        2),
                victim.toString(),
                "tee");
    }

    @Test
    void withoutContainmentAProcessNeedsLeave() throws Exception {
        ProcessBuilder refused = careless("driver", "rm", victim);
        refused.environment().put("JAVA_TOOL_OPTIONS", NO_SANDBOX);
        assertStopped(refused, "`rm " + victim, "--allow processes");

        ProcessBuilder allowed = careless("driver", "harmless", victim, "--allow", "processes");
        allowed.environment().put("JAVA_TOOL_OPTIONS", NO_SANDBOX);
        Run.process(allowed).succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"socket", "process-socket"})
    void aConnectionNeedsLeave(String how) throws Exception {
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            server.configureBlocking(false);
            int port = server.socket().getLocalPort();
            assertStopped(careless("driver", how, port), ":" + port, "--allow network", "Careless.java:");
            assertThat(server.accept()).isNull();

            Run.process(careless("driver", how, port, "--allow", "network")).succeeded();
            assertThat(server.accept()).isNotNull();
        }
    }
}
