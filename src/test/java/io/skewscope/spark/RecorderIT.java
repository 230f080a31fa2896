package io.skewscope.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real programs under the recorder, with their executors in other JVMs where that matters. */
class RecorderIT extends InFolder {
    private static final List<Object> RECORDER = List.of(
            "--jars",
            Path.of("target/skewscope-spark.jar").toAbsolutePath(),
            "--conf",
            "spark.plugins=io.skewscope.spark.KeyRecorder");
    private static final String CLUSTER = "local-cluster[2,1,1024]";
    private static final String LOCAL = "local[2,2]";
    private static Path jar;

    private record Ran(List<String> results, Path log, String err) {
        /** The records that each task of each stage read, in no order of stages. */
        List<List<Long>> loads() {
            return Run.report("counters", log)
                    .get("stages")
                    .valueStream()
                    .filter(stage -> stage.get("kind").asText().equals("by-key"))
                    .map(stage -> Run.loads(Run.report("counters", log, "--stage", stage.get("stageId"))))
                    .toList();
        }
    }

    @BeforeAll
    static void build(@TempDir Path built) throws Exception {
        Run.process(RealSpark.java(
                        built,
                        "com.sun.tools.javac.Main",
                        "-proc:none",
                        "-d",
                        "classes",
                        Path.of("src/test/resources/spark/Program.java").toAbsolutePath()))
                .succeeded();
        Run.process(RealSpark.java(built, "sun.tools.jar.Main", "cf", "program.jar", "-C", "classes", "."))
                .succeeded();
        jar = built.resolve("program.jar");
    }

    private Ran submit(Path sparkHome, String master, Object... words) throws Exception {
        Path logs = Files.createTempDirectory(folder, "logs");
        ProcessBuilder command = new ProcessBuilder(Run.words(
                        sparkHome.resolve("bin/spark-submit"),
                        "--master",
                        master,
                        Stream.of(
                                        "ui.enabled=false",
                                        "eventLog.enabled=true",
                                        "eventLog.compress=false",
                                        "eventLog.rolling.enabled=false",
                                        "eventLog.dir=" + logs)
                                .map(setting -> List.of("--conf", "spark." + setting))
                                .toList(),
                        words))
                .directory(folder.toFile());
        command.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        sparkHome.toString(),
                        "SPARK_SCALA_VERSION",
                        scalaOf(sparkHome),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1"));
        Run run = Run.process(command).succeeded();
        return new Ran(
                run.out().lines().filter(line -> line.startsWith("RESULT")).toList(),
                logs.toFile().listFiles(file -> !file.isHidden())[0].toPath(),
                run.err());
    }

    private Ran java(String master, List<Object> options, String... stories) throws Exception {
        return submit(RealSpark.home(folder.resolve("spark")), master, options, "--class", "Program", jar, stories);
    }

    @Test
    void resultsLoadsAndAdaptiveChoicesAreTheSame() throws Exception {
        String[] stories = {"join", "reuse", "cached", "split", "static"};
        Ran plain = java(LOCAL, List.of(), stories);
        Ran recorded = java(LOCAL, RECORDER, stories);
        assertThat(String.join("\n", plain.results)).contains("own extension", "ReusedExchange", "skewed", "coalesced");
        assertThat(recorded.results).isEqualTo(plain.results);
        assertThat(recorded.loads()).containsExactlyInAnyOrderElementsOf(plain.loads());
        assertThat(recorded.err).doesNotContain("recorder is off");
        // Which stage loses most time differs from run to run, so the first join's is named.
        int join = Run.report("counters", plain.log, "--all")
                .get("stages")
                .valueStream()
                .filter(stage -> !stage.get("kind").asText().equals("scan"))
                .mapToInt(stage -> stage.get("stageId").asInt())
                .min()
                .orElseThrow();
        assertThat(Run.report("counters", plain.log, "--stage", join)
                        .get("next")
                        .asText())
                .contains("--jars skewscope-spark.jar --conf spark.plugins=");
        assertThat(Run.refusal("fix", "--run", plain.log, "--stage", join)).contains("unrecorded", "spark.plugins=");
    }

    /** One map fails once. The guest has three rows among the users, which only the tasks' output shows. */
    @Test
    void everyCommandWorksFromTheLogOfAClusterRun() throws Exception {
        Path log = java(CLUSTER, RECORDER, "join").log;
        JsonNode explained = Run.report("counters", log);
        assertThat(Run.hotKeys(explained)).containsEntry("guest", 16_003L);
        assertThat(explained.at("/hotKeys/0/outputRows").asLong()).isEqualTo(48_000);
        assertThat(explained.at("/causes/0/message").asText()).contains("guest");
        assertThat(Run.report("survey", log).at("/runs/0/key").asText()).isEqualTo("guest");
        assertThat(Files.readString(log)).doesNotContain("u2999");

        JsonNode analysed = Run.report("analyze", "--run", log);
        assertThat(analysed.get("totalRecords").asLong()).isEqualTo(43_004);
        assertThat(analysed.get("distinctKeys").asLong()).isCloseTo(3002, withinPercentage(5));
        assertThat(Run.longs(analysed.get("partitions"), "keys")).hasSize(12).containsOnlyNulls();
        assertThat(analysed.get("warnings").toString()).contains("spread evenly");
        assertThat(Run.loads(Run.report("analyze", "--run", log, "-r", 50)).stream()
                        .sorted()
                        .limit(49))
                .allSatisfy(load -> assertThat(load).isCloseTo(27_001 / 50, withinPercentage(25)));
        assertThat(Run.report("tune", "--run", log, "--slots", 4).get("setting").asText())
                .contains("shuffle.partitions");
        Run.report("profile", "--run", log, "-o", folder.resolve("run.profile"));
        // Times differ, since a profile has none of the run's.
        JsonNode saved = Run.report("analyze", folder.resolve("run.profile")).get("partitions");
        for (String figure : List.of("records", "bytes", "outputRows")) {
            assertThat(Run.longs(saved, figure)).isEqualTo(Run.longs(analysed.get("partitions"), figure));
        }

        assertThat(recordings(log))
                .allSatisfy(event -> assertThat(Run.MAPPER
                                .readTree(event)
                                .at("/shuffle/operation/join")
                                .asText())
                        .isEqualTo("Inner"));
        theScalaThatIsEmittedKeepsTheResult(log);
    }

    private void theScalaThatIsEmittedKeepsTheResult(Path log) throws Exception {
        List<String> remedies = List.of("salt", "map-join", "isolate");
        List<Long> promised = new ArrayList<>();
        for (String remedy : remedies) {
            Path code = folder.resolve(remedy);
            JsonNode report = Run.report("fix", "--run", log, "--remedy", remedy, "--emit", code);
            promised.add(Run.ofKind(report.get("remedies"), remedy)
                    .get("partitionRecords")
                    .valueStream()
                    .mapToLong(JsonNode::asLong)
                    .max()
                    .orElse(0));
            write(
                    "Remedy" + promised.size() + ".scala",
                    "package remedy" + promised.size() + "\n" + Files.readString(code.resolve("Remedy.scala")));
        }
        Run.process(RealSpark.java(
                        folder,
                        "scala.tools.nsc.Main",
                        "-usejavacp",
                        "Remedy1.scala",
                        "Remedy2.scala",
                        "Remedy3.scala",
                        Path.of("src/test/resources/spark/Fixed.scala").toAbsolutePath()))
                .succeeded();
        List<String[]> runs = Run.process(RealSpark.java(folder, "Fixed"))
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.startsWith("RESULT"))
                .map(line -> line.split(" ", -1))
                .toList();
        assertThat(runs).hasSize(1 + remedies.size());
        for (int at = 0; at < remedies.size(); at++) {
            assertThat(runs.get(at + 1)[1]).as(remedies.get(at)).isEqualTo(runs.get(0)[1]);
            assertThat(Long.parseLong(runs.get(at + 1)[2]))
                    .as(remedies.get(at))
                    .isCloseTo(promised.get(at), within(10 + promised.get(at) / 10));
        }
    }

    @Test
    void aStageThatFailsOrNeverEndsHasItsKeys() throws Exception {
        Path failed = java(LOCAL, RECORDER, "fails").log;
        List<String> lines = Files.readAllLines(failed);
        int lastSubmitted = IntStream.range(0, lines.size())
                .filter(at -> lines.get(at).contains("SparkListenerStageSubmitted"))
                .max()
                .orElseThrow();
        for (Path log : List.of(failed, Files.write(folder.resolve("cut"), lines.subList(0, lastSubmitted + 1)))) {
            JsonNode report = Run.report("counters", log);
            assertThat(report.get("verdict").asText()).isEqualTo("skewed");
            assertThat(report.get("causes").toString()).contains("guest");
            assertThat(report.get("next").asText()).startsWith("skewscope fix --run");
            assertThat(Run.report("fix", "--run", log).get("operation").asText())
                    .isEqualTo("inner-join");
        }
    }

    @Test
    void aHiddenColumnAndTheEndOfALongValueStayOutOfTheLog() throws Exception {
        Path log = java(LOCAL, List.of(RECORDER, "--conf", "spark.skewscope.hide=LOGIN"), "hidden").log;
        assertThat(Files.readAllLines(log).stream().filter(line -> line.contains("RecordedKeys")))
                .singleElement()
                .asString()
                .doesNotContainIgnoringCase("guest")
                .doesNotContain("x".repeat(101));
        JsonNode hot = Run.report("counters", log).at("/hotKeys/0");
        assertThat(hot.get("records").asLong()).isEqualTo(16_000);
        assertThat(hot.at("/columns/0").asText()).matches("#\\p{XDigit}{8}");
        assertThat(Run.kinds(Run.report("fix", "--run", log).get("remedies"))).doesNotContain("salt", "isolate");
    }

    @Test
    void aFaultSwitchesItOffWithOneLineAndAnRddIsSaidToBeUnrecorded() throws Exception {
        Ran ran = java(LOCAL, RECORDER, "fault", "join", "rdd");
        assertThat(ran.results).hasSize(6);
        assertThat(ran.err.lines().filter(line -> line.contains("key recorder")))
                .hasSize(1);
        assertThat(Run.report("counters", ran.log)
                        .get("stages")
                        .valueStream()
                        .map(stage -> Run.report("counters", ran.log, "--stage", stage.get("stageId"))
                                .get("warnings")
                                .toString()))
                .anyMatch(warnings -> warnings.contains("can't see an RDD's"))
                .anyMatch(warnings -> warnings.contains("switched off"));
    }

    @Test
    void thePythonThatIsEmittedKeepsTheResultAndHasThePromisedLoads() throws Exception {
        Path home = RealSpark.ofPython();
        Path program = Path.of("src/test/resources/spark/program.py").toAbsolutePath();
        Ran plain = submit(home, CLUSTER, RECORDER, program);
        assertThat(Run.report("counters", plain.log).at("/hotKeys/0/key").asText())
                .isEqualTo("o\"brien\\");
        for (String remedy : List.of("salt", "adaptive", "map-join")) {
            JsonNode promised = Run.ofKind(
                    Run.report(
                                    "fix",
                                    "--run",
                                    plain.log,
                                    "--task-overhead",
                                    "0s",
                                    "--remedy",
                                    remedy,
                                    "--emit",
                                    folder.resolve(remedy))
                            .get("remedies"),
                    remedy);
            Ran fixed = submit(home, LOCAL, program, folder.resolve(remedy));
            assertThat(fixed.results).hasSize(1).isEqualTo(plain.results);
            if (remedy.equals("map-join")) {
                assertThat(fixed.loads()).isEmpty();
            } else {
                assertThat(Collections.max(fixed.loads().get(0)))
                        .as(remedy)
                        .isCloseTo(
                                promised.get("partitionRecords")
                                        .valueStream()
                                        .mapToLong(JsonNode::asLong)
                                        .max()
                                        .orElseThrow(),
                                withinPercentage(10));
            }
        }
    }

    @Test
    void aPreservedSideATestAWindowAndARepartitionAreCuredInBothLanguages() throws Exception {
        Path home = RealSpark.ofPython();
        Path program = Path.of("src/test/resources/spark/shapes.py").toAbsolutePath();
        Ran plain = submit(home, LOCAL, RECORDER, program);
        List<Integer> stages = Run.report("counters", plain.log, "--all")
                .get("stages")
                .valueStream()
                .filter(stage -> stage.get("kind").asText().equals("by-key"))
                .map(stage -> stage.get("stageId").asInt())
                .sorted()
                .toList();
        List<String> shapes = List.of("left", "anti", "totals", "write");
        List<String> remedies = List.of("salt", "aggregate-first", "aggregate-first", "rebalance");
        for (int at = 0; at < shapes.size(); at++) {
            Path code = folder.resolve(shapes.get(at));
            Run.report(
                    "fix", "--run", plain.log, "--stage", stages.get(at), "--remedy", remedies.get(at), "--emit", code);
            write(
                    shapes.get(at) + ".scala",
                    "package fix" + shapes.get(at) + "\n" + Files.readString(code.resolve("Remedy.scala")));
        }

        Ran fixed = submit(home, LOCAL, program, folder);
        assertThat(fixed.results).hasSize(shapes.size()).isEqualTo(plain.results);
        assertThat(plain.loads()).allMatch(tasks -> Collections.max(tasks) > 6000);
        assertThat(fixed.loads()).allMatch(tasks -> Collections.max(tasks) < 2000);

        Run.process(RealSpark.java(
                        folder,
                        "scala.tools.nsc.Main",
                        "-usejavacp",
                        shapes.stream().map(shape -> shape + ".scala").toList(),
                        Path.of("src/test/resources/spark/Shapes.scala").toAbsolutePath()))
                .succeeded();
        assertThat(Run.process(RealSpark.java(folder, "Shapes"))
                        .succeeded()
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("RESULT")))
                .hasSize(5)
                .containsOnly("RESULT true");
    }

    private static String scalaOf(Path sparkHome) {
        return Arrays.stream(sparkHome.resolve("jars").toFile().list())
                        .anyMatch(name -> name.startsWith("spark-core_2.12"))
                ? "2.12"
                : "2.13";
    }

    private static List<String> recordings(Path log) throws IOException {
        return Files.readAllLines(log).stream()
                .filter(line -> line.contains("RecordedKeys"))
                .toList();
    }

    @Test
    void aHiddenValuePassesNoUnionStructJoinOrRdd() throws Exception {
        List<String> events =
                recordings(java(LOCAL, List.of(RECORDER, "--conf", "spark.skewscope.hide=user.email"), "leaks").log);
        assertThat(events).hasSizeGreaterThan(5).noneMatch(event -> Strings.CI.contains(event, "guest"));
        assertThat(events.get(events.size() - 1)).contains("shown");
    }

    @Test
    void aMisspeltNameHidesEverythingAndSaysSo() throws Exception {
        Ran ran = java(LOCAL, List.of(RECORDER, "--conf", "spark.skewscope.hide=lgoin"), "join");
        assertThat(recordings(ran.log)).hasSize(2).noneMatch(event -> event.contains("guest"));
        assertThat(ran.err).containsOnlyOnce("[lgoin]");
    }

    /** The stream has 20 batches, of which 1, 2, 4, 8 and 16 are recorded. */
    @Test
    void theUsersOwnErrorLeavesItOnAndSecretsAndStreamsAreKeptSmall() throws Exception {
        Ran ran = java(LOCAL, RECORDER, "ansi", "redacted", "stream");
        assertThat(ran.results).contains("RESULT failed");
        assertThat(ran.err).doesNotContain("recorder is off");
        assertThat(recordings(ran.log))
                .hasSize(1 + 5)
                .first()
                .asString()
                .contains("hidden values")
                .doesNotContain("guest");
    }
}
