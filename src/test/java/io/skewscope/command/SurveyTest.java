package io.skewscope.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SurveyTest extends InFolder {
    private static final String RUNS = "sample-data/runs";

    private final AtomicInteger atOnce = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private HttpServer server;

    @AfterEach
    void stop() {
        Optional.ofNullable(server).ifPresent(running -> running.stop(0));
    }

    private String serve(Function<URI, byte[]> replies) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", exchange -> {
            mostAtOnce.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
            byte[] body = replies.apply(exchange.getRequestURI());
            atOnce.decrementAndGet();
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
            exchange.getResponseBody().write(body == null ? new byte[0] : body);
            exchange.close();
        });
        server.start();
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Test
    void itsFiguresAreThoseOfCounters() {
        JsonNode runs = Run.report("survey", RUNS).get("runs");
        assertThat(runs).hasSize(6).allSatisfy(run -> {
            JsonNode alone = Run.report((Object[])
                    run.get("next").asText().replace("skewscope ", "").split(" ", -1));
            assertThat(List.of("jobId", "engine", "verdict", "imbalance", "stageName"))
                    .allSatisfy(field -> assertThat(run.get(field)).isEqualTo(alone.get(field)));
            assertThat(run.get("lostSeconds").asDouble())
                    .isCloseTo(
                            alone.get("makespanSeconds").asDouble()
                                    - alone.get("balancedMakespanSeconds").asDouble(),
                            within(1e-6));
        });
        assertThat(runs.valueStream()
                        .map(run -> -run.get("lostSeconds").asDouble())
                        .toList())
                .isSorted();
    }

    @Test
    void aRunInManyFilesIsListedOnceFromItsFullest() {
        JsonNode report = Run.report(
                "survey",
                Run.TRUTH.resolve("jobs/skewed"),
                Run.TRUTH.resolve("tez"),
                Run.TRUTH.resolve("spark/default"));
        assertThat(report.get("runs").findValuesAsText("engine"))
                .containsExactlyInAnyOrder("mapreduce", "tez", "spark-sql");
        assertThat(report.at("/runs/0/source").asText()).endsWith(".jhist");
        assertThat(Run.report("survey", Run.TRUTH.resolve("jobs/skewed/rest")).at("/runs/0/lostSeconds"))
                .isEqualTo(report.at("/runs/0/lostSeconds"));
    }

    @Test
    void oneBadFileSpoilsNoOther() throws IOException {
        byte[] history = Files.readAllBytes(Path.of(RUNS, "orders-waves.jhist"));
        write("cut.jhist", Arrays.copyOf(history, 20_000));
        write("notes.txt", "hello");
        write("bad.json", "{\"job\": {\"id\":");
        JsonNode report = Run.report("survey", folder, RUNS + "/*skewed*");
        assertThat(report.get("runs").findValuesAsText("verdict")).containsExactly("skewed", "inconclusive");
        assertThat(report.get("unread").findValuesAsText("source"))
                .containsExactly(folder + "/bad.json", folder + "/notes.txt");
    }

    @Test
    void runsThatDifferByADateAreOneJob() throws IOException {
        String log = new String(
                new GZIPInputStream(Files.newInputStream(Path.of(RUNS, "tez-history.txt.gz"))).readAllBytes(), UTF_8);
        write(
                "history.txt",
                log.replace("orders by city", "daily 2026-12-01")
                        + log.replace("orders by city", "daily 2026-12-02").replace("_0001_1", "_0001_2"));
        JsonNode report = Run.report("survey", folder);
        assertThat(report.at("/recurring/0/jobName").asText()).isEqualTo("daily *");
        assertThat(report.at("/recurring/0/lostSeconds").asDouble())
                .isCloseTo(2 * report.at("/runs/0/lostSeconds").asDouble(), within(1e-6));
        assertThat(report.at("/runs/1/next").asText()).endsWith("--job dag_1798371551267_0001_2");
    }

    @Test
    void theGateFailsForSkewAndForWhatIsMissing() {
        assertThat(Run.of("survey", RUNS, "--max-imbalance", 9).exitCode()).isZero();
        assertThat(Run.of("survey", RUNS, "--max-imbalance", 3).exitCode()).isOne();
        assertThat(Run.of("survey", RUNS, folder.resolve("absent"), "--max-imbalance", 9)
                        .exitCode())
                .isOne();
    }

    /** The server honours only what its manual gives: a limit, and a window of end times. */
    @Test
    void aLongListingIsAskedInWindowsAndFewRequestsAtATime() throws IOException {
        List<Integer> ends = new Random(18).ints(700, 0, 400).boxed().toList();
        String url = serve(uri -> {
            if (!uri.getPath().endsWith("/jobs")) {
                return uri.getPath().matches(".*/job_1_\\d+")
                        ? ("{\"job\":{\"id\":\"" + uri.getPath().replaceFirst(".*/", "")
                                        + "\",\"state\":\"SUCCEEDED\",\"reducesTotal\":0}}")
                                .getBytes(UTF_8)
                        : null;
            }
            Map<String, String> query = Arrays.stream(uri.getQuery().split("&", -1))
                    .map(pair -> pair.split("=", -1))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
            assertThat(query).containsEntry("user", "etl");
            return IntStream.range(0, ends.size())
                    .filter(job -> ends.get(job) >= Integer.parseInt(query.getOrDefault("finishedTimeBegin", "0"))
                            && ends.get(job) <= Integer.parseInt(query.getOrDefault("finishedTimeEnd", "999")))
                    .limit(Integer.parseInt(query.get("limit")))
                    .mapToObj(job -> "{\"id\":\"job_1_" + job + "\",\"finishTime\":" + ends.get(job) + "}")
                    .collect(joining(",", "{\"jobs\":{\"job\":[", "]}}"))
                    .getBytes(UTF_8);
        });
        JsonNode report = Run.report("survey", url + "/jobhistory?user=etl");
        assertThat(report.get("runs")).hasSize(ends.size());
        assertThat(report.get("unread")).isEmpty();
        assertThat(mostAtOnce.get()).isLessThanOrEqualTo(4);
    }
}
