package io.skewscope;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.skewscope.base.text.Shell;
import io.skewscope.model.load.LazyLists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The stated limits, in a heap of 256 MB. */
class LimitsIT extends InFolder {
    private static Run small(Object... arguments) throws Exception {
        return Run.process(Run.jar(List.of("-Xmx256m"), arguments));
    }

    private Path lines(String header, int count, IntFunction<String> line) throws IOException {
        return Files.write(
                folder.resolve("input.csv"), LazyLists.list(count + 1, at -> at == 0 ? header : line.apply(at - 1)));
    }

    @Test
    void aMillionReducers() throws Exception {
        assertThat(small("fix", Run.ORDERS, "-k", "city", "-r", 1_000_000, "--operation", "aggregate")
                        .succeeded()
                        .out())
                .startsWith("FIX")
                .containsPattern("1M\\s+slots");
    }

    @Test
    void aTableOfAMillionTasks() throws Exception {
        Path table = lines(
                "partition,records,keys,bytes,seconds,host",
                1_000_000,
                task -> task + "," + (task == 7 ? 90_000_000 : 1000 + task % 9) + ",500,99000," + (task == 7 ? 900 : 10)
                        + ",node" + task % 50);
        assertThat(small("counters", table, "--slots", 5000).succeeded().out()).contains("Reducer 7 got");
    }

    @ParameterizedTest
    @CsvSource({"300,1", "1,31"})
    void longKeys(int keys, int mebibytes) throws Exception {
        Path data = lines("key", keys, key -> key + "x".repeat(mebibytes << 20));
        assertThat(small("analyze", data, "-k", "key", "-r", 400, "--format", "json")
                        .succeeded()
                        .out())
                .contains("\"distinctKeys\": " + keys + ",");
        small("fix", data, "-k", "key", "-r", 4).succeeded();
        small("profile", data, "-k", "key", "-o", folder.resolve("p")).succeeded();
        assertThat(small("analyze", folder.resolve("p"), "-r", 4).succeeded().out())
                .contains(keys + " key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat /dev/zero", "yes 'some line of a log'"})
    void anEndlessDump(String writer) throws Exception {
        Run run = Run.process(new ProcessBuilder(
                "bash",
                "-c",
                writer + " | "
                        + Shell.command(
                                Run.jar(List.of("-Xmx256m"), "counters", "-").command())));
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("limit");
    }

    @Test
    void anEndlessReply() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        });
        server.start();
        try {
            assertThat(small(
                                    "counters",
                                    "http://127.0.0.1:" + server.getAddress().getPort() + "/jobhistory/job/job_1_0001")
                            .err())
                    .contains("limit of 64 MiB");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aPatternThatNeverEnds() throws Exception {
        assertThat(small("analyze", lines("a@", 1, any -> "a".repeat(2_000_000)), "--key-pattern", "(\\w+)@", "-r", 4)
                        .err())
                .contains("input.csv:2", "does not end");
    }

    @Test
    void redirectedInputIsNotReplaced() throws Exception {
        Path data = write("in.csv", "k\na\n");
        assertThat(Run.finish(Run.jar(List.of(), "analyze", "-", "-k", "k", "-r", 2, "-o", data)
                                .redirectInput(data.toFile())
                                .start())
                        .err())
                .contains("is an input");
        assertThat(data).hasContent("k\na\n");
    }
}
