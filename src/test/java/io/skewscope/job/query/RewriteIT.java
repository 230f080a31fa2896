package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.spark.RealSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's whole file under each remedy, run on a real Spark beside the file as it was. */
class RewriteIT extends InFolder {
    private static final String TABLES = """
            SET spark.sql.autoBroadcastJoinThreshold=-1;
            SET spark.sql.shuffle.partitions=8;
            SET spark.sql.adaptive.coalescePartitions.enabled=false;
            -- Three fifths of the events are of key 7; 😀 is two chars.
            CREATE OR REPLACE TEMPORARY VIEW big AS SELECT id, sha1(string(id)) AS text, IF(id % 5 < 3, 7, id % 997) AS k, IF(id % 5 < 3, NULL, id % 997) AS maybe FROM range(0, 20000, 1, 8);
            CREATE OR REPLACE TEMPORARY VIEW small AS SELECT id % 1000 AS k, id AS n FROM range(0, 1000, 1, 2);
            """;

    private static RealSpark spark;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        spark = new RealSpark(home);
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    private Run fix(String sql, Object... options) throws Exception {
        ProcessBuilder process = Run.jar(
                List.of(),
                "fix",
                options,
                "--task-overhead",
                "0s",
                "--format",
                "json",
                "--sql",
                write("q.sql", TABLES + sql),
                "-D",
                "spark.master=local[2]",
                "-D",
                "spark.ui.enabled=false");
        process.environment()
                .put("SPARK_HOME", RealSpark.home(folder.resolve("spark")).toString());
        return Run.process(process);
    }

    private static List<String> rows(String script) {
        spark.sql("RESET");
        return spark.sql(spark.setUp(script))
                .valueStream()
                .map(JsonNode::toString)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            salt         | WITH j AS (SELECT * FROM big b JOIN small s USING (k) WHERE n <> 3 /* kept */) SELECT *, '😀' AS e FROM j
            salt         | SELECT '😀' AS e, * FROM small s RIGHT JOIN (SELECT id, k AS key FROM big) b ON s.k = b.key AND (n > 5 OR id > 9)
            salt         | CREATE OR REPLACE TEMPORARY VIEW v AS SELECT text, n FROM big JOIN small ON big.k = small.k;\\nSELECT * FROM v WHERE n > 2
            spread-nulls | SELECT id, n FROM big LEFT JOIN small ON maybe = small.k
            map-join     | SELECT text FROM big WHERE EXISTS (SELECT 1 FROM small s WHERE s.k = big.k)
            isolate      | SELECT id, rank() OVER (PARTITION BY id % 8 ORDER BY id) AS place FROM big
            adaptive     | SELECT text, n FROM big JOIN small USING (k)
            """)
    void theFileKeepsItsResultAndHasThePromisedLoads(String remedy, String query) throws Exception {
        String sql = query.replace("\\n", "\n");
        JsonNode report = fix(sql, "--remedy", remedy, "--emit", folder.resolve("fix"))
                .succeeded()
                .json();
        String changed = Files.readString(folder.resolve("fix/remedy.sql"));
        assertThat(changed).contains(TABLES).endsWith(";\n");
        assertThat(report.get("diff")).isNotEmpty();

        List<String> plain = rows(TABLES + sql);
        long before = Collections.max(spark.loads());
        assertThat(rows(changed)).isEqualTo(plain);
        long after = Collections.max(spark.loads());
        assertThat(after).isLessThan(before * 3 / 5);
        long promised = Run.ofKind(report.get("remedies"), remedy)
                .get("partitionRecords")
                .valueStream()
                .mapToLong(JsonNode::asLong)
                .max()
                .orElse(0);
        if (!remedy.equals("map-join")) {
            assertThat(after).isCloseTo(promised, withinPercentage(remedy.equals("adaptive") ? 30 : 5));
        }
    }

    @Test
    void aJoinThatCannotBeRewrittenSaysSoAndOffersTheNextRemedy() throws Exception {
        JsonNode report = fix(
                        "SELECT /*+ REPARTITION(k) */ text, n, k FROM (SELECT text, n, big.k FROM big, small WHERE big.k = small.k)",
                        "--broadcast-limit",
                        "1B",
                        "--stage",
                        1)
                .succeeded()
                .json();
        assertThat(Run.ofKind(report.get("remedies"), "salt").get("writable").asBoolean())
                .isFalse();
        assertThat(report.get("recommendedRemedy").asText()).isNotEqualTo("salt");
    }

    @Test
    void aQueryWhoseResultVariesDoesNotBlameTheRemedy() throws Exception {
        JsonNode proof = fix("SELECT text, n, uuid() AS u FROM big JOIN small USING (k)", "--remedy", "salt", "--prove")
                .succeeded()
                .json()
                .get("proof");
        assertThat(proof.get("sameOutput").isNull()).as("%s", proof).isTrue();
    }

    @Test
    void aWriteIsProvedWithoutBeingMade() throws Exception {
        JsonNode proof = fix(
                        "INSERT OVERWRITE DIRECTORY '" + folder.resolve("made")
                                + "' USING parquet SELECT text, n FROM big JOIN small USING (k)",
                        "--remedy",
                        "salt",
                        "--prove")
                .succeeded()
                .json()
                .get("proof");
        assertThat(proof.get("sameOutput").asBoolean()).isTrue();
        assertThat(proof.get("outputRecords").asLong()).isEqualTo(20_000);
        assertThat(folder.resolve("made")).doesNotExist();
    }
}
