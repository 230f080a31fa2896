package io.skewscope.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sound files whose values are at the edge of their format. */
class RareValuesTest extends InFolder {
    private Path parquet(String field, Consumer<Group> row) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { required " + field + "; }");
        Path file = folder.resolve("keys.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            Group group = new SimpleGroup(schema);
            row.accept(group);
            writer.write(group);
        }
        return file;
    }

    private static JsonNode analyze(Path file, String key) {
        return Run.report("analyze", file, "-k", key, "-r", 2, "--partitioner", "spark-sql");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"8|255|smallint", "16|65535|int", "32|4294967295|bigint", "64|18446744073709551615|decimal(20,0)"})
    void anUnsignedIntegerHasSparksWiderType(int bits, String largest, String type) throws IOException {
        long stored = Long.parseUnsignedLong(largest);
        JsonNode report = analyze(
                bits == 64
                        ? parquet("int64 k (INTEGER(64,false))", row -> row.add("k", stored))
                        : parquet("int32 k (INTEGER(" + bits + ",false))", row -> row.add("k", (int) stored)),
                "k");
        assertThat(Run.hotKeys(report)).containsOnlyKeys(largest);
        assertThat(report.at("/assumptions/keyType"))
                .isEqualTo(Run.report(
                                "analyze",
                                write("a.csv", "k\n1\n"),
                                "-k",
                                "k",
                                "-r",
                                2,
                                "--partitioner",
                                "spark-sql",
                                "--key-type",
                                type)
                        .at("/assumptions/keyType"));
    }

    @Test
    void aFarInt96IsReadAsSparkWroteIt() throws IOException {
        long day = TimeUnit.DAYS.toMicros(1);
        long overflown = (LocalDate.of(290_000, 12, 30).toEpochDay() + 2_440_588) * day;
        Path file =
                parquet("int96 k", row -> row.add("k", new NanoTime((int) (overflown / day), overflown % day * 1000)));
        assertThat(Run.hotKeys(analyze(file, "k"))).containsOnlyKeys("+290000-12-30 00:00:00");
    }

    @Test
    void anOrcTimeBefore1970KeepsItsFraction() {
        assertThat(Run.hotKeys(analyze(Run.TRUTH.resolve("traps/before-1970.orc"), "ts")))
                .containsKey("1969-12-31 23:59:58.999999");
    }
}
