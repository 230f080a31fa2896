package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.bench.RealRun;
import io.skewscope.spark.RealSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries as people write them, each fixed and then run on a real Spark beside the file as it was. */
class CureIT extends InFolder {
    private static final String TABLES = """
            SET spark.sql.autoBroadcastJoinThreshold=-1;
            SET spark.sql.shuffle.partitions=8;
            SET spark.sql.adaptive.coalescePartitions.enabled=false;
            CREATE OR REPLACE TEMPORARY VIEW big AS SELECT id, sha1(string(id)) AS text, IF(id % 5 < 3, 7, id % 997) AS k, IF(id % 5 < 3, NULL, id % 997) AS maybe, IF(id % 7 < 5, 3, id % 499) AS m FROM range(0, 20000, 1, 8);
            CREATE OR REPLACE TEMPORARY VIEW small AS SELECT id AS k, nullif(id, 5) AS maybe, id AS n FROM range(0, 1100, 1, 2);
            """;

    private static Path sparkHome;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        sparkHome = RealSpark.residentHome(home);
    }

    private Run run(String sql, Object... words) throws Exception {
        ProcessBuilder process = Run.jar(List.of(), words, "--format", "json", "--sql", write("q.sql", TABLES + sql));
        process.environment().put("SPARK_HOME", sparkHome.toString());
        return Run.process(process);
    }

    private JsonNode fix(String sql, Object... options) throws Exception {
        return run(sql, "fix", options, "--broadcast-limit", "1kB", "--emit", folder.resolve("fix"))
                .succeeded()
                .json();
    }

    private String assertCured(String sql) throws IOException {
        String changed = Files.readString(folder.resolve("fix/remedy.sql"));
        RealRun before = RealRun.of(TABLES + sql, folder);
        RealRun after = RealRun.of(changed, folder);
        assertThat(before.rows()).isNotEmpty();
        assertThat(after.rows()).as(changed).isEqualTo(before.rows());
        assertThat(after.rowsAboveEven()).as(changed).isLessThan(before.rowsAboveEven() / 3);
        return changed;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            salt            | SELECT * FROM big b, small s WHERE n <> 3 AND b.k = s.k
            salt            | SELECT text, n FROM small s JOIN big b ON b.maybe <=> s.maybe
            salt            | WITH j AS (SELECT text, n FROM small, big WHERE small.maybe <=> big.maybe) SELECT * FROM j UNION ALL SELECT * FROM j WHERE n < 9
            salt            | SELECT text, s.n, t.n AS again FROM big b, small s, (SELECT k, -n AS n FROM small) t WHERE b.k = s.k AND b.k = t.k
            salt            | SELECT text FROM big WHERE EXISTS (SELECT * FROM small s WHERE s.k = big.k AND n > 2)
            salt            | SELECT text FROM big WHERE k IN (SELECT n FROM small)
            salt            | SELECT n, text FROM small s LEFT JOIN big b ON s.k = b.k AND b.id % 2 = 0 AND n <> 9
            salt            | SELECT * FROM (SELECT k, text FROM big) b RIGHT JOIN (SELECT k, n FROM small) s USING (k)
            aggregate-first | SELECT n FROM small s WHERE EXISTS (SELECT * FROM big b WHERE id BETWEEN 9 AND 19000 AND b.k + 1 = s.k)
            aggregate-first | SELECT n FROM small s WHERE NOT EXISTS (SELECT 1 FROM big b WHERE b.k = s.k)
            aggregate-first | SELECT n FROM small WHERE n < 0 OR k IN (SELECT k FROM big WHERE id > 4)
            aggregate-first | SELECT n FROM small s LEFT SEMI JOIN big b ON s.k = b.k
            aggregate-first | SELECT *, id / sum(id) OVER (PARTITION BY maybe) AS share, count(*) OVER (PARTITION BY maybe) AS peers FROM big WHERE id > 1 OR m = 3
            rebalance       | SELECT /*+ REPARTITION(12, k) */ * FROM big
            rebalance       | SELECT k, text FROM big CLUSTER BY k
            rebalance       | SELECT n, item FROM small LATERAL VIEW explode(sequence(1, 10)) AS item DISTRIBUTE BY item > 1
            """)
    void aHotKeyIsCured(String remedy, String sql) throws Exception {
        JsonNode report = fix(sql, "--remedy", remedy);
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
        assertCured(sql);
    }

    @Test
    void aPreservedKeyThatMatchesNothingStaysOneRow() throws Exception {
        fix("SELECT n, text FROM small s LEFT JOIN big b ON s.k = b.k", "--remedy", "salt");
        String later = Files.readString(folder.resolve("fix/remedy.sql"))
                .replace("IF(id % 5 < 3, 7, id % 997) AS k", "8 + id % 9 AS k");
        assertThat(RealRun.of(later, folder).rows()).containsOnlyOnce("{\"n\":7,\"text\":null}");
    }

    @Test
    void eachSkewedStageGetsARemedyAndWhatIsLeftIsNamed() throws Exception {
        String joins =
                "SELECT text, s.n, t.n AS other, maybe FROM (SELECT text, k, m, maybe FROM big) b JOIN (SELECT k, n FROM small) s ON b.k = s.k JOIN (SELECT k AS m, n FROM small) t ON b.m = t.m";
        JsonNode report = fix(joins);
        assertThat(report.get("further")).hasSize(1);
        assertThat(report.get("remaining")).isEmpty();
        assertCured(joins);

        JsonNode ordered = run(
                        "SELECT n, lag(text) OVER (PARTITION BY maybe ORDER BY text) AS last FROM (" + joins + ")",
                        "fix",
                        "--broadcast-limit",
                        "1kB")
                .succeeded()
                .json();
        assertThat(ordered.get("further")).hasSize(1);
        assertThat(ordered.get("remaining").toString()).isEqualTo("[3]");
    }

    /** From 4.3 on, Spark has a setting of its own for this, and a shuffle of another kind under it. */
    @Test
    void nullKeysAreSpreadInTheWayThatThisSparkHas() throws Exception {
        String sql = "SELECT text, n FROM big LEFT JOIN small ON big.maybe = small.k";
        fix(sql, "--remedy", "spread-nulls");
        boolean hasTheSetting =
                RealRun.of("SELECT version() >= '4.3' AS has", folder).rows().contains("{\"has\":true}");
        String changed = assertCured(sql);
        assertThat(changed)
                .contains(hasTheSetting ? "SET spark.sql.shuffle.spreadNullJoinKeys.enabled=true;" : "skew_salt");
        assertThat(run(changed, "analyze").succeeded().json().get("verdict").asText())
                .isEqualTo("balanced");
    }

    @Test
    void anOrderedWindowLeadsOn() throws Exception {
        JsonNode report = run("SELECT lag(id) OVER (PARTITION BY maybe ORDER BY id) FROM big", "fix")
                .succeeded()
                .json();
        assertThat(report.get("recommendedRemedy").isNull()).isTrue();
        assertThat(report.get("next").asText()).contains("null", "bucket").doesNotContain("--operation");
        assertThat(report.get("remaining").toString()).isEqualTo("[1]");
    }

    @Test
    void aRepartitionThatAFunctionReliesOnIsNotSplit() throws Exception {
        JsonNode report = run(
                        "SELECT text, spark_partition_id() AS file FROM (SELECT * FROM big DISTRIBUTE BY k)", "fix")
                .succeeded()
                .json();
        assertThat(Run.ofKind(report.get("remedies"), "rebalance")
                        .get("writable")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void noSizeIsSetForALargerJobThanItFits() throws Exception {
        JsonNode report = run(
                        "SELECT text, n FROM big JOIN small USING (k)",
                        "fix",
                        "--task-overhead",
                        "10m",
                        "--broadcast-limit",
                        "1B")
                .succeeded()
                .json();
        assertThat(report.get("summary").asText()).contains("It saves time from");
        assertThat(report.get("diff").toString()).contains("skew_salt").doesNotContain("InBytes");
    }

    @Test
    void settingsForAScaledJobAreProvedAtTheSamplesScale() throws Exception {
        JsonNode report =
                fix("SELECT text, n FROM big JOIN small USING (k)", "--remedy", "adaptive", "--total-records", "4M");
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
        assertThat(folder.resolve("fix/remedy.sql"))
                .content()
                .containsPattern("InBytes=\\d+m;")
                .doesNotContainPattern("InBytes=\\d+[kb];");
    }

    @Test
    void everyInsertIsJudgedAndNoneIsCarriedOut() throws Exception {
        Path sink = folder.resolve("sink");
        String script = """
                INSERT OVERWRITE DIRECTORY '%1$s/a' USING parquet SELECT text, max(id) AS id FROM big GROUP BY text;
                DROP TABLE IF EXISTS made;
                CREATE TABLE made USING parquet AS SELECT text, n FROM big JOIN small USING (k);
                CREATE TEMPORARY VIEW again USING parquet OPTIONS (path '%1$s/a');
                INSERT OVERWRITE DIRECTORY '%1$s/b' USING parquet SELECT text, count(*) AS n FROM again GROUP BY text;
                SELECT n, count(*) FROM made GROUP BY n;
                FROM big INSERT OVERWRITE DIRECTORY '%1$s/c' USING parquet SELECT id, m DISTRIBUTE BY m INSERT OVERWRITE DIRECTORY '%1$s/d' USING parquet SELECT id;
                """.formatted(sink);
        JsonNode report = run(script, "analyze").succeeded().json();
        assertThat(report.get("stages")
                        .valueStream()
                        .map(stage ->
                                stage.get("stageId") + " " + stage.get("name").asText()))
                .containsExactlyInAnyOrder("1 aggregate by text", "2 join by k", "3 repartition by m");
        assertThat(report.get("warnings").toString()).contains("q.sql:10 is unjudged", "q.sql:11 is unjudged");

        JsonNode fixed = fix(script);
        assertThat(fixed.get("further")).hasSize(1);
        assertThat(fixed.get("remaining")).isEmpty();
        assertThat(sink).doesNotExist();
    }

    @Test
    void aStatementThatReadsAnOlderCopyOfWhatIsWrittenIsUnjudged() throws Exception {
        Path table = Files.createDirectory(folder.resolve("table"));
        Files.writeString(table.resolve("part.csv"), "a\nb\n");
        JsonNode report = run("""
                CREATE TEMPORARY VIEW old USING csv OPTIONS (path '%1$s');
                INSERT OVERWRITE DIRECTORY '%1$s' USING csv SELECT max(id) FROM big GROUP BY text;
                SELECT _c0, count(*) FROM old GROUP BY 1;
                """.formatted(table), "analyze").succeeded().json();
        assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
        assertThat(report.get("warnings").toString()).contains("q.sql:8 is unjudged");
        assertThat(table.resolve("part.csv")).hasContent("a\nb\n");
    }

    /** The filter leaves a side that Spark broadcasts once it has seen its size, so the hot key is never shuffled to one task. */
    @Test
    void aJoinThatAdaptiveExecutionBroadcastsRaisesNoAlarm() throws Exception {
        String sql =
                "SET spark.sql.adaptive.autoBroadcastJoinThreshold=1m;\nSELECT n, max(text) AS last FROM big JOIN small USING (k) GROUP BY n";
        JsonNode report = run(sql, "analyze").succeeded().json();
        assertThat(RealRun.of(TABLES + sql, folder).excess()).isLessThan(0.1);
        assertThat(report.get("verdict").asText()).isEqualTo("balanced");
        assertThat(report.get("stageId").asInt()).isEqualTo(2);
    }
}
