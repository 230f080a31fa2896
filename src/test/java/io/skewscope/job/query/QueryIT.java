package io.skewscope.job.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.history.RealQuery;
import io.skewscope.job.jar.JobJars;
import io.skewscope.spark.RealSpark;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar and a real Spark, held against real runs. */
class QueryIT extends InFolder {
    private static final String TABLES = """
            SET spark.sql.autoBroadcastJoinThreshold=-1;
            SET spark.sql.adaptive.enabled=false;
            SET spark.sql.shuffle.partitions=7;
            CREATE TEMPORARY VIEW a AS SELECT id, IF(id % 3 = 0, 7, nullif(id % 90001, 5)) AS k, struct(id % 4 AS x) AS s FROM range(0, 200000, 1, 3);
            CREATE TEMPORARY VIEW b AS SELECT id, CAST(nullif(id % 500, 5) AS INT) AS k FROM range(0, 1500, 1, 2);
            """;

    private Path work;

    @BeforeEach
    void makeAWorkingFolder() throws IOException {
        work = Files.createDirectory(folder.resolve("work"));
    }

    @AfterEach
    void nothingIsLeftInIt() {
        assertThat(work).isEmptyDirectory();
    }

    private ProcessBuilder command(String sql, Object... arguments) throws IOException {
        ProcessBuilder command = Run.jar(
                List.of(),
                arguments,
                "--sql",
                write("q.sql", sql),
                "--temp-dir",
                work,
                "-D",
                "spark.master=local[2]",
                "-D",
                "spark.ui.enabled=false",
                "-D",
                "spark.sql.session.timeZone=UTC");
        command.environment()
                .put("SPARK_HOME", RealSpark.home(folder.resolve("spark")).toString());
        return command.directory(work.toFile());
    }

    private JsonNode report(String sql, Object... arguments) throws Exception {
        return Run.process(command(sql, arguments, "--format", "json"))
                .succeeded()
                .json();
    }

    @ParameterizedTest
    @ValueSource(strings = {"join_explode", "join_to_date", "groupby_collect_list"})
    void aProfileHasTheRecordsOfTheRealTasks(String name) throws Exception {
        RealQuery query = RealQuery.named(name);
        Path profile = folder.resolve("q.profile");
        report(query.setUp() + query.expected().get("sql").asText(), "profile", "-o", profile);
        JsonNode report = Run.report("analyze", profile);
        assertThat(query.expected()
                        .get("task_partitions")
                        .valueStream()
                        .map(range -> Run.loads(report)
                                .subList(range.get(0).asInt(), range.get(1).asInt() + 1)
                                .stream()
                                .mapToLong(Long::longValue)
                                .sum()))
                .containsExactlyElementsOf(query.longs("task_records"));
        assertThat(report.at("/hotKeys/0/key")).isEqualTo(query.expected().get("hot_key"));
        if (query.expected().has("partition_output_rows")) {
            assertThat(Run.longs(report.get("partitions"), "outputRows"))
                    .isEqualTo(query.longs("partition_output_rows"));
        }
        assertThat(Run.report("tune", profile, "--slots", 8).get("setting").asText())
                .startsWith("SET spark.sql.shuffle.partitions=");
        List<String> lines = Files.readAllLines(profile);
        assertThat(Run.refusal("analyze", write("cut", String.join("\n", lines.subList(0, lines.size() - 1)))))
                .contains("cut or damaged");
    }

    @Test
    void anExpressionsKeyIsNamedUnderMergedPartitions() throws Exception {
        RealQuery query = RealQuery.named("join_lower_trim");
        JsonNode report = report(
                query.setUp() + query.expected().get("sql").asText(),
                "counters",
                query.log().toAbsolutePath());
        assertThat(report.at("/hotKeys/0/key")).isEqualTo(query.expected().get("hot_key"));
        assertThat(report.at("/prediction/matchingPartitions").asInt())
                .isEqualTo(query.longs("task_records").size());
    }

    /** Each has more keys than are listed, or a key or a shape that no file of keys could give. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.id, b.id AS other FROM b RIGHT JOIN a ON a.k = b.k",
                "SELECT a.id, b.id AS other, n FROM a FULL JOIN b ON a.k = b.k LEFT JOIN (SELECT id AS n FROM b) c ON n = a.id",
                "SELECT a.id, n FROM a JOIN b ON a.k = b.k JOIN (SELECT k, count(*) AS n FROM a GROUP BY k) c ON a.k = c.k",
                "SELECT rank() OVER (PARTITION BY s ORDER BY id) AS place FROM a"
            })
    void theLoadsAreThoseOfARunOnTheSameSpark(String query) throws Exception {
        Path logs = Files.createDirectory(folder.resolve("logs"));
        try (RealSpark spark = new RealSpark(folder, "spark.eventLog.enabled=true", "spark.eventLog.dir=" + logs)) {
            spark.sql("INSERT OVERWRITE DIRECTORY '" + folder.resolve("out") + "' USING parquet "
                    + spark.setUp(TABLES + query));
        }
        JsonNode predicted = report(TABLES + query, "analyze");
        List<JsonNode> stages = Run.report("counters", logs)
                .get("stages")
                .valueStream()
                .filter(stage -> !stage.get("kind").asText().equals("scan"))
                .map(stage -> Run.report("counters", logs, "--stage", stage.get("stageId")))
                .toList();
        assertThat(predicted.get("stages")).hasSameSizeAs(stages);
        assertThat(stages).anySatisfy(real -> {
            assertThat(Run.loads(predicted)).isEqualTo(Run.loads(real));
            assertThat(Run.longs(predicted.get("partitions"), "outputRows"))
                    .isEqualTo(Run.longs(real.get("partitions"), "outputRows"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"CREATE TABLE made USING parquet AS", "INSERT OVERWRITE DIRECTORY 'made' USING parquet"})
    void aWriteIsOnlyPlannedAndEveryKeyIsCounted(String write) throws Exception {
        JsonNode report = report(TABLES + write + " SELECT /*+ REPARTITION(id) */ id FROM a", "analyze", "-r", 13);
        assertThat(report.get("distinctKeys").asLong()).isEqualTo(200_000);
        assertThat(Run.longs(report.get("partitions"), "keys")).hasSize(13).isEqualTo(Run.loads(report));
        assertThat(report.get("warnings").toString()).contains("counted but not named");
    }

    @Test
    void aBroadcastJoinIsExplained() throws Exception {
        JsonNode report = report(TABLES + "SELECT /*+ BROADCAST(b) */ a.id FROM a JOIN b ON a.k = b.k", "analyze");
        assertThat(report.get("verdict").asText()).isEqualTo("not-applicable");
        assertThat(report.get("notes").toString()).contains("broadcasts b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT nope FROM a|UNRESOLVED_COLUMN",
                "SELECT count(*) FROM a GROUP BY 1 DIV (id - 9) + k|DIVIDE_BY_ZERO"
            })
    void sparksErrorComesWithoutItsStackTrace(String query, String error) throws Exception {
        Run run = Run.process(command(TABLES + query, "analyze"));
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("q.sql:6", error).doesNotContain("at org.apache", "INFO");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM a GROUP BY reflect('Careless', 'act', IF(id < 0, 'stream', 'delete'), 'VICTIM')",
                "SELECT count(*) FROM (SELECT TRANSFORM(id) USING 'tee VICTIM' AS (line) FROM b) GROUP BY line"
            })
    void aFunctionOrAScriptChangesNoFile(String query) throws Exception {
        Path victim = write("victim", "kept");
        Path jar = JobJars.build(folder, JobJars.SOURCES);
        Run run = Run.process(
                command("ADD JAR " + jar + ";\n" + TABLES + query.replace("VICTIM", victim.toString()), "analyze"));
        assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
        assertThat(run.err()).contains(victim.toString(), "may change no file");
        assertThat(victim).hasContent("kept");
    }

    @Test
    void anExecutorInAnotherJvmIsGuardedToo() throws Exception {
        Path victim = write("victim", "kept");
        Path jar = JobJars.build(folder, JobJars.SOURCES);
        ProcessBuilder command = command(
                "ADD JAR " + jar + ";\n" + TABLES
                        + "SELECT count(*) FROM b GROUP BY reflect('Careless', 'act', IF(id < 0, 'stream', 'write'), '"
                        + victim + "')",
                "analyze");
        command.command(command.command().stream()
                .map(word -> word.replace("local[2]", "local-cluster[1,1,1024]"))
                .toList());
        command.environment().put("SPARK_SCALA_VERSION", "2.13");
        assertThat(Run.process(command).err()).contains(victim.toString(), "Careless.java:");
        assertThat(victim).hasContent("kept");
    }

    @Test
    void withoutSparkItSaysHowToPointToOne() throws Exception {
        ProcessBuilder command = command("SELECT 1", "analyze");
        command.environment().remove("SPARK_HOME");
        command.environment().put("PATH", folder.toString());
        assertThat(Run.process(command).err()).contains("SPARK_HOME", "spark-submit");
    }

    @Test
    void anInterruptEndsSpark() throws Exception {
        Process ours = command("SELECT count(*) FROM range(100000000000000) GROUP BY id % 1000", "analyze")
                .start();
        while (ours.isAlive()
                && Arrays.stream(work.toFile().listFiles())
                        .noneMatch(scratch -> new File(scratch, "progress").exists())) {
            Thread.sleep(200);
        }
        List<ProcessHandle> spark = ours.descendants().toList();
        ours.destroy();
        ours.waitFor();
        assertThat(spark).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void aFunctionOpensNoConnectionUnlessItMay() throws Exception {
        Path jar = JobJars.build(folder, JobJars.SOURCES);
        try (ServerSocket server = new ServerSocket(0, 500, InetAddress.getLoopbackAddress())) {
            String sql = "ADD JAR " + jar
                    + ";\nSELECT count(*) FROM range(4) GROUP BY reflect('Careless', 'act', IF(id < 0, 'stream', 'socket'), '"
                    + server.getLocalPort() + "')";
            Run run = Run.process(command(sql, "analyze"));
            assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
            assertThat(run.err()).contains(":" + server.getLocalPort(), "--allow network");
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
            Run.process(command(sql, "analyze", "--allow", "network")).succeeded();
        }
    }

    /** Spark 3.5 has the other version of Scala than the build's own Spark. */
    @Test
    void anotherSparkCountsAndProvesAlike() throws Exception {
        String sql = TABLES + "SELECT a.id, b.id AS other FROM b RIGHT JOIN a ON a.k = b.k";
        ProcessBuilder fix = command(sql, "fix", "--remedy", "salt", "--prove", "--format", "json");
        fix.environment().putAll(Map.of("SPARK_HOME", RealSpark.ofPython().toString(), "SPARK_LOCAL_IP", "127.0.0.1"));
        JsonNode other = Run.process(fix).succeeded().json();
        assertThat(other.at("/proof/outcome").asText()).isEqualTo("proved");
        assertThat(Run.loads(other.get("before"))).isEqualTo(Run.loads(report(sql, "analyze")));
    }
}
