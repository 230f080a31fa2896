package io.skewscope.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each SQL remedy on a real Spark, beside the plain query. */
class EmittedSqlIT extends InFolder {
    private static final int PARTITIONS = 8;
    private static RealSpark spark;
    private static Path tables;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        tables = home;
        spark = new RealSpark(
                home,
                "spark.sql.adaptive.enabled=false",
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.sql.shuffle.partitions=" + PARTITIONS);
        table(
                "your_table",
                "SELECT id, CASE WHEN id % 10 < 4 THEN 'O''Brien; ${x}' WHEN id % 10 < 7 THEN NULL ELSE concat('c', id % 500) END AS city,"
                        + " CAST(nullif(id % 3, 0) AS INT) AS `z\1;`, map('a', id) AS m, parse_json('{\"a\":1}') AS v FROM range(40000)");
        table(
                "other_table",
                "SELECT id, CASE WHEN id < 3 THEN 'O''Brien; ${x}' WHEN id < 90 THEN NULL ELSE concat('c', id) END AS city, 1 AS `z\1;` FROM range(400)");
    }

    private static void table(String name, String query) {
        spark.sql("SET spark.sql.variable.substitute=false");
        spark.sql("INSERT OVERWRITE DIRECTORY '" + tables.resolve(name) + "' USING parquet " + query);
        spark.sql("CREATE TEMPORARY VIEW " + name + " USING parquet OPTIONS (path '" + tables.resolve(name) + "')");
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    private static List<Object> job(String operation, List<String> keys) {
        return List.of(
                tables.resolve("your_table"),
                keys.stream().map(key -> List.of("-k", key)).toList(),
                "--partitioner",
                "spark-sql",
                "-r",
                PARTITIONS,
                "--operation",
                operation,
                operation.endsWith("join")
                        ? List.of("--other-side", tables.resolve("other_table"))
                        : List.of("--value", "id"));
    }

    private JsonNode emit(List<Object> job, String kind) {
        return Run.ofKind(
                Run.report("fix", job, "--remedy", kind, "--emit", folder).get("remedies"), kind);
    }

    private String query() throws IOException {
        String script = Files.readString(folder.resolve("remedy.sql"));
        assertThat(script).doesNotContain("\1");
        return spark.setUp(script);
    }

    /** The rows that each partition of the query's last shuffle gives. */
    private static List<Long> rowsByPartition(String query) {
        long[] rows = new long[PARTITIONS];
        spark.sql("SELECT p, count(*) AS n FROM (SELECT spark_partition_id() AS p FROM (" + query + ")) GROUP BY p")
                .forEach(row -> rows[row.get("p").asInt()] = row.get("n").asLong());
        return Arrays.stream(rows).boxed().toList();
    }

    private static String plainJoin(String operation, List<String> keys) {
        return "SELECT l.id, r.id AS other_id FROM your_table l " + (operation.equals("outer-join") ? "LEFT " : "")
                + "JOIN other_table r ON "
                + keys.stream().map(key -> "l.`" + key + "` = r.`" + key + "`").collect(joining(" AND "));
    }

    static Stream<Arguments> joins() {
        return Stream.of("inner-join", "outer-join")
                .flatMap(operation -> Stream.of(
                        Arguments.of(operation, List.of("city")), Arguments.of(operation, List.of("city", "z\1;"))));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("joins")
    void eachPartitionGivesThePredictedRows(String operation, List<String> keys) {
        assertThat(Run.longs(Run.report("analyze", job(operation, keys)).get("partitions"), "outputRows"))
                .isEqualTo(rowsByPartition(plainJoin(operation, keys)));
    }

    static Stream<Arguments> remedies() {
        return Stream.concat(
                joins().flatMap(join ->
                        Stream.of("salt", "map-join").map(kind -> Arguments.of(join.get()[0], join.get()[1], kind))),
                Stream.of(Arguments.of("outer-join", List.of("city"), "spread-nulls")));
    }

    @ParameterizedTest(name = "{index} {0} {2}")
    @MethodSource("remedies")
    void aFixedJoinGivesThePlainRowsAndCanBeWritten(String operation, List<String> keys, String kind)
            throws IOException {
        emit(job(operation, keys), kind);
        String query = query();
        String digest = "SELECT count(*) AS n, sum(hash(id, other_id)) AS digest FROM (%s)";
        assertThat(spark.sql(digest.formatted(query)))
                .isEqualTo(spark.sql(digest.formatted(plainJoin(operation, keys))));
        spark.sql("INSERT OVERWRITE DIRECTORY '" + folder.resolve("written") + "' USING parquet SELECT * FROM (" + query
                + ")");
        assertThat(spark.sql("DESCRIBE QUERY " + query).toString()).doesNotContain("skew_", "fields");
    }

    @Test
    void theSaltsGiveThePromisedLoads() throws IOException {
        JsonNode promised = emit(job("outer-join", List.of("city")), "salt").get("partitionRecords");
        String sides = query().replaceFirst(
                        "(?s)\nSELECT l\\.fields.*",
                        "\nSELECT /*+ REPARTITION(8, skew_key_1, skew_salt) */ * FROM (SELECT skew_key_1, skew_salt FROM salted"
                                + " UNION ALL SELECT skew_key_1, skew_salt FROM replicated WHERE skew_key_1 IS NOT NULL)");
        List<Long> real = rowsByPartition(sides);
        IntStream.range(0, PARTITIONS)
                .forEach(at ->
                        assertThat(real.get(at)).isCloseTo(promised.get(at).asLong(), withinPercentage(5)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"salt", "spread-nulls"})
    void aSplitDistinctCountGivesThePlainRows(String kind) throws IOException {
        emit(job("count-distinct", List.of("city")), kind);
        assertThat(spark.sql(query()))
                .containsExactlyInAnyOrderElementsOf(
                        spark.sql("SELECT city, count(DISTINCT id) AS total FROM your_table GROUP BY city"));
        assertLoads(
                kind,
                job("count-distinct", List.of("city")),
                "(?s),\nparts AS.*",
                "\nSELECT * FROM salted DISTRIBUTE BY skew_key_1, skew_salt");
    }

    /** Runs the emitted query with its end replaced, and holds its shuffle to the promise. */
    private void assertLoads(String kind, List<Object> job, String end, String instead) throws IOException {
        JsonNode promised =
                Run.ofKind(Run.report("fix", job).get("remedies"), kind).get("partitionRecords");
        spark.sql("INSERT OVERWRITE DIRECTORY '" + folder.resolve("written") + "' USING parquet SELECT * FROM ("
                + query().replaceFirst(end, instead) + ")");
        assertThat(spark.loads())
                .zipSatisfy(
                        promised, (real, promise) -> assertThat(real).isCloseTo(promise.asLong(), withinPercentage(5)));
    }

    @Test
    void spreadNullsReallyAre() throws IOException {
        emit(job("outer-join", List.of("city")), "spread-nulls");
        assertLoads("spread-nulls", job("outer-join", List.of("city")), "$^", "");
    }

    @Test
    void equalBucketsAreSteeredToAPartitionEach() throws IOException {
        table("buckets", "SELECT id, CAST(id % 8 AS INT) AS bucket FROM range(8000)");
        emit(
                List.of(tables.resolve("buckets"), "-k", "bucket", "--partitioner", "spark-sql", "-r", PARTITIONS),
                "isolate");
        assertThat(spark.sql(query().replace("your_table", "buckets"))).hasSize(8000);
        assertThat(spark.loads()).hasSize(PARTITIONS).containsOnly(1000L);
    }

    @Test
    void aCountIsSet() throws IOException {
        JsonNode remedy = emit(job("inner-join", List.of("city")), "reducer-count");
        spark.sql(query());
        JsonNode set = spark.sql("SET spark.sql.shuffle.partitions");
        spark.sql("SET spark.sql.shuffle.partitions=" + PARTITIONS);
        assertThat(set.at("/0/value").asInt()).isEqualTo(remedy.get("reducers").asInt());
    }
}
