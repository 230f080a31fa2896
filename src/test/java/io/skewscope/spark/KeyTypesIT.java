package io.skewscope.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's own casts and hashes are the oracle. */
class KeyTypesIT extends InFolder {
    private static final String ZONE = "America/New_York";
    private static RealSpark spark;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        spark = new RealSpark(home, "spark.sql.session.timeZone=" + ZONE);
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    static Stream<Arguments> types() {
        Random random = new Random(15);
        Supplier<String> day =
                () -> LocalDate.ofEpochDay(random.nextInt(1_000_000) - 700_000).toString();
        Supplier<String> time = () -> day.get() + " " + random.nextInt(24) + ":" + random.nextInt(60) + ":"
                + random.nextInt(60) + "." + random.nextInt(100_000_000);
        String clocks =
                "2025-03-09 02:30:00|2025-11-02 01:30:00|2025-01-01T00:00:00Z|2025-01-01 10:00:00+5:30|1582-10-10 00:00:00|2025|2025-01-01 25:00:00|2025-01-01 1:2|2025-06-01 12:00:00 Europe/Paris|soon";
        String fractions = "-0.0|0.0|NaN|nan|inf|-Infinity|1e400|1.5f|4.9E-324| 2 |1,5";
        return Stream.of(
                type(
                        "date",
                        day,
                        "1582-10-10|0001-01-01|2024-2-9|2024|2024-02-30|2024-02-29 junk|2024-02-29T10|24-02-29"),
                type("timestamp", time, clocks),
                type("timestamp_ntz", time, clocks),
                type(
                        "decimal(10,2)",
                        () -> BigDecimal.valueOf(random.nextInt(), 3).toString(),
                        "0.005|-0.005|99999999.995|1e3|-0|.5|1,5"),
                type(
                        "decimal(38,6)",
                        () -> new BigDecimal(new BigInteger(random.nextInt(120), random).negate(), 7).toString(),
                        "0|128e-6|1e32|1e-90"),
                type("float", () -> Float.toString(Float.intBitsToFloat(random.nextInt())), fractions),
                type("double", () -> Double.toString(Double.longBitsToDouble(random.nextLong())), fractions),
                type("boolean", () -> "true", "FALSE|y|no|1|0| t |2|on"),
                type("byte", () -> Integer.toString(random.nextInt(300) - 150), "+5|007|1.5"),
                type("short", () -> Integer.toString(random.nextInt(70_000) - 35_000), " 5|1e2"));
    }

    private static Arguments type(String name, Supplier<String> random, String edges) {
        return Arguments.of(
                name,
                Stream.concat(
                                Stream.of(edges.split("\\|", 0)),
                                Stream.generate(random).limit(200))
                        .distinct()
                        .toList());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void textIsCastAndHashedAsSparkDoes(String type, List<String> texts) {
        // A shuffle sees -0.0 as 0.0, and so does hash().
        JsonNode rows = spark.sql("SELECT text, try_cast(text AS " + type
                + ") IS NOT NULL AS valid, hash(try_cast(text AS " + type + ")) AS hash FROM VALUES "
                + texts.stream().map(text -> "('" + text + "')").collect(joining(", ")) + " AS t(text)");
        List<Object> locate = List.of(
                "locate",
                "--format",
                "json",
                "--partitioner",
                "spark-sql",
                "-r",
                7,
                "--key-type",
                type,
                "--time-zone",
                ZONE,
                "--");
        List<JsonNode> valid =
                rows.valueStream().filter(row -> row.get("valid").asBoolean()).toList();
        JsonNode ours = Run.of(
                        locate,
                        valid.stream().map(row -> row.get("text").asText()).toList())
                .succeeded()
                .json();
        assertThat(Run.longs(ours.get("keys"), "hash"))
                .isEqualTo(valid.stream().map(row -> row.get("hash").asLong()).toList());
        rows.valueStream()
                .filter(row -> !row.get("valid").asBoolean())
                .forEach(row -> assertThat(Run.refusal(locate, row.get("text").asText()))
                        .contains("is not of the type"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void aTableThatSparkWroteIsPartitionedAsSparkDoes(String format) {
        Map<String, String> columns = Map.of(
                "d", "date_add(DATE'1500-01-01', CAST(id * 997 AS INT))",
                "t", "timestamp_micros(id * 7919000000123)",
                "n", "CAST(timestamp_micros(id * 7919000000123) AS TIMESTAMP_NTZ)",
                "m", "CAST(id / 7 AS DECIMAL(9,3))",
                "w", "CAST(-id * 1e20 / 7 AS DECIMAL(30,4))",
                "f", "CAST(id / 10 AS FLOAT)",
                "b", "id % 3 = 0",
                "y", "CAST(id % 100 AS BYTE)",
                "x", "unhex(hex(id * 251))",
                "s", "IF(id % 5 = 0, NULL, concat('é', id % 40))");
        Path table = folder.resolve("table");
        spark.sql("CREATE TABLE written_" + format + " USING " + format + " PARTITIONED BY (_part) LOCATION '" + table
                + "' AS SELECT "
                + columns.entrySet().stream()
                        .map(column -> column.getValue() + " AS " + column.getKey())
                        .collect(joining(", "))
                + ", concat('p', id % 2) AS _part FROM range(300)");
        Map<String, List<Object>> keys = new HashMap<>(Map.of(
                "_part", List.of("-k", "_part"),
                "CAST(f AS DOUBLE)", List.of("-k", "f", "--key-type", "double"),
                "CAST(t AS DATE)", List.of("-k", "t", "--key-type", "date")));
        columns.keySet().forEach(name -> keys.put(name, List.of("-k", name)));
        keys.forEach((key, options) -> {
            Long[] real = new Long[7];
            Arrays.fill(real, 0L);
            spark.sql("SELECT pmod(hash(" + key + "), 7) AS p, count(*) AS n FROM written_" + format + " GROUP BY 1")
                    .forEach(row -> real[row.get("p").asInt()] = row.get("n").asLong());
            assertThat(Run.loads(Run.report(
                            "analyze", table, options, "--time-zone", ZONE, "--partitioner", "spark-sql", "-r", 7)))
                    .as(key)
                    .containsExactly(real);
        });
    }
}
