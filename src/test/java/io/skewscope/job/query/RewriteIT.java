package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
        return fixInText(sql, options, "--format", "json");
    }

    private Run fixInText(String sql, Object... options) throws Exception {
        ProcessBuilder process = Run.jar(
                List.of(),
                "fix",
                options,
                "--task-overhead",
                "0s",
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
        assertThat(report.at("/proof/outcome").asText()).isEqualTo("proved");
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

    /** The simulation spreads the join over all 8 slots, but the table has only 4 splits. */
    @Test
    void aProvedGainIsNoLargerThanTheRealRuns() throws Exception {
        Run run = fixInText(
                "SELECT id, n FROM (SELECT id, IF(id % 5 < 3, 7, id % 997) AS k FROM range(0, 20000, 1, 4)) b JOIN small USING (k)",
                "--remedy", "map-join", "--prove");
        assertThat(run.succeeded().out().replaceAll("\\s+", " "))
                .contains("cut the heaviest task of a real run from 13,298 records to 5,000, 2.7x");
    }

    @Test
    void aJoinThatCannotBeRewrittenSaysSoAndOffersTheNextRemedy() throws Exception {
        JsonNode report = fix(
                        "SELECT to_json(struct(*)) FROM big JOIN small USING (k)",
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

    /** Merged partitions would hide the gain, a sum's last bits differ, and Kryo can't write a Java record. */
    @Test
    void aSortedSumIsProvedUnderMergingAndKryoWithItsVariables() throws Exception {
        JsonNode report = fix(
                        """
                SET spark.sql.adaptive.coalescePartitions.enabled=true;
                SET hivevar:least=3;
                SELECT n % ${parts} AS part, sum(id / 7.0D) AS total -- ${unused}
                FROM big JOIN small ON big.k = small.k AND n >= ${hivevar:least} WHERE length(text) > ${least}
                GROUP BY n % ${parts} ORDER BY max(n) DESC""",
                        "--remedy",
                        "salt",
                        "--emit",
                        folder.resolve("fix"),
                        "--var",
                        "parts=10",
                        "-D",
                        "spark.serializer=org.apache.spark.serializer.KryoSerializer")
                .succeeded()
                .json();
        assertThat(report.at("/proof/outputRecords").asLong()).isEqualTo(10);
        assertThat(report.at("/proof/before/partitionRecords")).hasSize(8);
        assertThat(report.at("/proof/after/partitionRecords").valueStream().map(JsonNode::asLong))
                .hasSize(8)
                .allMatch(records -> records < 3500);
        assertThat(folder.resolve("fix/remedy.sql")).content().contains("n >= ${hivevar:least}\n  AND skew_salt");
    }

    @Test
    void aVariableWithoutAValueIsAnError() throws Exception {
        Run run = fix("SELECT * FROM big JOIN small USING (k) WHERE text <> '${country}'");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("q.sql:7", "${country}", "--var country=VALUE");
    }

    @Test
    void aSaltHashesNoColumnThatARetryChanges() throws Exception {
        fix(
                        "SELECT id, length(ticket), place, n FROM (SELECT id, k, uuid() AS ticket, row_number() OVER (PARTITION BY id % 8 ORDER BY k) AS place FROM big) b JOIN small USING (k)",
                        "--stage", 2, "--remedy", "salt", "--no-prove", "--emit", folder.resolve("fix"))
                .succeeded();
        assertThat(folder.resolve("fix/remedy.sql")).content().contains("hash(b.id, b.k)");
    }

    @Test
    void aCollatedKeyIsNotSalted() throws Exception {
        assumeTrue(System.getenv("OTHER_SPARK_JARS") == null, "Spark 3.5 has no collations");
        JsonNode report =
                fix("SELECT text, n FROM (SELECT text, (IF(id % 2 = 0, 'k', 'K') || k) COLLATE UTF8_LCASE AS k FROM big) JOIN (SELECT n, ('k' || k) COLLATE UTF8_LCASE AS k FROM small) USING (k)")
                        .succeeded()
                        .json();
        assertThat(Run.ofKind(report.get("remedies"), "salt").get("safety").asText())
                .isEqualTo("unsafe");
    }

    /** The hot key lies in one map, and Spark splits a partition only between maps. */
    @Test
    void aSettingThatSplitsNothingIsNotProved() throws Exception {
        JsonNode report = fix(
                        "SELECT text, n FROM (SELECT sha1(string(id)) AS text, IF(id < 10000, 7, id % 997) AS k FROM range(0, 40000, 1, 4)) JOIN small USING (k)",
                        "--remedy", "adaptive", "--prove")
                .json();
        assertThat(report.at("/refuted/0/outcome").asText()).isEqualTo("no-gain");
        assertThat(report.get("recommendedRemedy").isNull()).isTrue();
    }

    @Test
    void theGateIsTheWholeJobs() throws Exception {
        Run run = fix("SELECT text, n, rank() OVER (ORDER BY id) FROM big JOIN small USING (k)", "--max-imbalance", 3);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(Run.ofKind(run.json().get("remedies"), "salt")
                        .get("imbalance")
                        .asDouble())
                .isLessThan(1.5);
    }
}
