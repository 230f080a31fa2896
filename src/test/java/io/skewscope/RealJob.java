package io.skewscope;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A job that ran on YARN, with the counters and times that it really had. */
public record RealJob(String name) {
    public Path file(String fileName) {
        return Run.TRUTH.resolve("jobs").resolve(name).resolve(fileName);
    }

    public Path jhist() throws IOException {
        try (Stream<Path> files = Files.list(file(""))) {
            return files.filter(file -> file.toString().endsWith(".jhist"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    public JsonNode expected() throws IOException {
        return Run.MAPPER.readTree(file("expected.json").toFile());
    }

    public void assertSameCounters(JsonNode report) throws IOException {
        JsonNode reducers = expected().get("reducers");
        Map.of("records", "REDUCE_INPUT_RECORDS", "keys", "REDUCE_INPUT_GROUPS", "bytes", "REDUCE_SHUFFLE_BYTES")
                .forEach((field, counter) -> assertThat(Run.longs(report.get("partitions"), field))
                        .as(field)
                        .isEqualTo(Run.longs(reducers, counter)));
    }
}
