package io.skewscope.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server on the loopback address that gives a real history server's saved replies. {@code ClusterIT} asks a live one. */
class HistoryServerTest {
    private static final RealJob JOB = new RealJob("retry");
    private static final String ID = "job_1798218940242_0002";

    private final Map<String, AtomicInteger> requests = new ConcurrentHashMap<>();
    private HttpServer server;
    /** The status for the first, second and third request of a path. */
    private volatile IntUnaryOperator statusOfTry = tried -> 200;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/ws/v1/history/mapreduce/jobs/" + ID, this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString().replaceFirst(".*/" + ID, "");
        Path file = JOB.file("rest")
                .resolve(Map.of(
                                        "",
                                        "job",
                                        "/counters",
                                        "job-counters",
                                        "/tasks?type=m",
                                        "tasks-map",
                                        "/tasks?type=r",
                                        "tasks-reduce")
                                .getOrDefault(path, path.replace("/tasks/", "").replace('/', '-'))
                        + ".json");
        int status = statusOfTry.applyAsInt(
                requests.computeIfAbsent(path, any -> new AtomicInteger()).incrementAndGet());
        exchange.sendResponseHeaders(Files.exists(file) ? status : 404, 0);
        try (OutputStream body = exchange.getResponseBody()) {
            body.write(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
        }
    }

    private String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/jobhistory/job/" + ID,
                "/jobhistory/tasks/" + ID + "/r#top",
                "/ws/v1/history/mapreduce/jobs/" + ID + "/",
                "/jobhistory/task/task_1798218940242_0002_r_000002"
            })
    void takesAnyUrlOfTheJob(String path) throws IOException {
        JOB.assertSameCounters(Run.report("counters", url(path)));
    }

    @Test
    void triesAgainAFewTimes() throws IOException {
        statusOfTry = tried -> tried == 1 ? 503 : 200;
        JOB.assertSameCounters(Run.report("counters", url("/jobhistory/job/" + ID)));
        requests.clear();
        statusOfTry = tried -> 503;
        assertThat(Run.refusal("counters", url("/jobhistory/job/" + ID))).contains("503");
        assertThat(requests.get("")).hasValue(3);
    }

    @Test
    void explainsALoginAndAnUnknownJob() {
        statusOfTry = tried -> 401;
        assertThat(Run.refusal("counters", url("/jobhistory/job/" + ID))).contains("401", "mapred job -history");
        assertThat(requests.get("")).hasValue(1);
        assertThat(Run.refusal("counters", url("/jobhistory/job/job_1_0009"))).contains("404", "job_1_0009");
    }
}
