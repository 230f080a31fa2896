package io.skewscope.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** Spark's own history server, on a port that the system picks. */
class HistoryServerIT extends InFolder {
    private static final Pattern STARTED = Pattern.compile("Bound HistoryServer to .* at http://\\S+:(\\d+)");

    @Test
    void itsRunsAreThoseOfItsLogs() throws Exception {
        Path logs = write(
                        "logs/local-1",
                        new GZIPInputStream(Files.newInputStream(Path.of("sample-data/runs/spark-window.gz")))
                                .readAllBytes())
                .getParent();
        Process history = RealSpark.historyServer(logs);
        try {
            String url = "http://127.0.0.1:" + port(history);
            // The server answers before it has read its folder.
            Run run = Run.of("survey", url, "--format", "json");
            while (run.exitCode() != 0 && history.isAlive()) {
                Thread.sleep(200);
                run = Run.of("survey", url, "--format", "json");
            }
            JsonNode found = run.succeeded().json().at("/runs/0");
            assertThat(found.get("lostSeconds"))
                    .isEqualTo(Run.report("survey", logs).at("/runs/0/lostSeconds"));
            assertThat(Run.report("counters", found.get("source").asText()).get("imbalance"))
                    .isEqualTo(found.get("imbalance"));
        } finally {
            history.destroyForcibly().waitFor();
        }
    }

    private String port(Process history) throws Exception {
        Path log = folder.resolve("history.log");
        while (history.isAlive()) {
            Matcher started = STARTED.matcher(Files.readString(log));
            if (started.find()) {
                return started.group(1);
            }
            Thread.sleep(200);
        }
        throw new AssertionError(Files.readString(log));
    }
}
