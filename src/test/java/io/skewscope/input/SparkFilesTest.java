package io.skewscope.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkFilesTest extends InFolder {
    private static final Path TABLES = Run.TRUTH.resolve("queries/tables");
    private static final List<Object> SPARK = List.of("--partitioner", "spark-sql", "-r", 7);

    @ParameterizedTest
    @ValueSource(strings = {"orc", "avro", "parquet"})
    void aTypedFileGivesWhatItsTextDoes(String format) {
        Map.of("day", "date", "week", "int", "opened_at", "timestamp", "budget", "decimal(10,2)")
                .forEach((key, type) -> assertThat(
                                Run.loads(Run.report("analyze", TABLES.resolve("days." + format), "-k", key, SPARK)))
                        .as(key)
                        .isEqualTo(Run.loads(Run.report(
                                "analyze", TABLES.resolve("days.csv"), "-k", key, "--key-type", type, SPARK))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "avro", "parquet"})
    void damageIsNeverABug(String format) throws IOException {
        byte[] whole = Files.readAllBytes(TABLES.resolve("days." + format));
        Random random = new Random(15);
        for (int round = 0; round < 60; round++) {
            Path cut = write("cut." + format, Arrays.copyOf(whole, 5 + random.nextInt(whole.length - 6)));
            assertThat(Run.refusal("analyze", cut, "-k", "day", SPARK)).contains(cut.toString());
            byte[] changed = whole.clone();
            changed[random.nextInt(whole.length)] ^= (byte) (1 + random.nextInt(255));
            Run run = Run.of("analyze", write("changed." + format, changed), "-k", "budget", SPARK);
            assertThat(run.exitCode() == 0 || (run.exitCode() == 2 && run.err().contains("changed.")))
                    .as(run.err())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"city", "order_id", "amount"})
    void theSampleGivesTheSameInEachFormat(String key) {
        List<Object> options = List.of("-k", key, "-r", 7, "--value-bytes", 9);
        JsonNode parquet = Run.report("analyze", "sample-data/orders.parquet", options);
        JsonNode orc = Run.report("analyze", "sample-data/orders.orc", options);
        assertThat(Run.loads(orc)).isEqualTo(Run.loads(parquet));
        assertThat(orc.get("hotKeys")).isEqualTo(parquet.get("hotKeys"));
    }

    @Test
    void sparksEscapesAreReadOrNamed() {
        List<Object> command = List.of("analyze", Run.TRUTH.resolve("traps/spark-written.csv"), "-k", "city", SPARK);
        assertThat(Run.hotKeys(Run.report(command, "--escape", "\\"))).containsEntry("Mumbai", 700L);
        assertThat(Run.refusal(command)).contains("--escape");
    }

    @ParameterizedTest
    @CsvSource({"7,8,long", "7,8.5,double", "7,'\"8\"',text", "true,null,boolean"})
    void jsonHasTheTypeThatSparkInfers(String first, String second, String type) {
        Path data = write("a.jsonl", "{\"k\":" + first + "}\n{\"k\":" + second + "}\n");
        Run.of("profile", data, "-k", "k", "-o", folder.resolve("a.profile")).succeeded();
        for (Path input : List.of(data, folder.resolve("a.profile"))) {
            assertThat(Run.report("analyze", input, "-k", "k", SPARK)
                            .at("/assumptions/keyType")
                            .asText())
                    .isEqualTo(type);
        }
    }

    @ParameterizedTest
    @CsvSource({"_delta_log/0.json,Delta", ".hoodie/hoodie.properties,Hudi", "metadata/v1.metadata.json,Iceberg"})
    void aTableWithRemovedFilesIsRefused(String log, String format) throws IOException {
        write("table/" + log, "{}");
        write("table/data/day=1/part-0.parquet", Files.readAllBytes(TABLES.resolve("days.parquet")));
        for (String path : List.of("table", "table/data/day=1")) {
            assertThat(Run.refusal("analyze", folder.resolve(path), "-k", "week", SPARK))
                    .contains(format, "--sql");
        }
    }
}
