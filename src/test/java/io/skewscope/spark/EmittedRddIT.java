package io.skewscope.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compiles the Scala that {@code --emit} writes for RDDs, and runs it on a real Spark beside the plain job. */
class EmittedRddIT extends InFolder {
    private static final String PROGRAM = """
            import org.apache.spark._
            import org.apache.spark.rdd.RDD
            object Job {
              def main(args: Array[String]): Unit = {
                val sc = new SparkContext(new SparkConf().setMaster("local[2]").setAppName("job").set("spark.ui.enabled", "false"))
                val read = scala.collection.concurrent.TrieMap[Int, Long]()
                sc.addSparkListener(new scheduler.SparkListener {
                  override def onTaskEnd(task: scheduler.SparkListenerTaskEnd): Unit =
                    read(task.taskInfo.index) = read.getOrElse(task.taskInfo.index, 0L) + task.taskMetrics.shuffleReadMetrics.recordsRead
                })
                val rdd = sc.parallelize(0 until 4000, 4).map(at => (if (at % 2 == 0) null else if (at % 4 == 1) "hot" else "k" + at % 40, 1))
                val other = sc.parallelize(Seq("hot" -> 1, "hot" -> 2, "k3" -> 3), 1)
                val yourFunction = (a: Int, b: Int) => a + b
                val (changed, plain) = args(0) match {
            CASES
                }
                val rows = changed.collect().map(_.toString).sorted.toSeq
                Thread.sleep(500)
                println((0 until 4).map(read.getOrElse(_, 0L)).mkString("[", ", ", "]"))
                println(rows == plain.collect().map(_.toString).sorted.toSeq)
                sc.stop()
              }
            }
            """;

    private record Case(String remedy, String operation, String changed, String plain) {}

    @Test
    void eachRemedyKeepsTheResultAndHasThePromisedLoads() throws Exception {
        Path keys = write(
                "keys.csv",
                IntStream.range(0, 4000)
                        .mapToObj(at -> at + "," + (at % 2 == 0 ? "" : at % 4 == 1 ? "hot" : "k" + at % 40))
                        .collect(joining("\n", "id,k\n", "\n")));
        Path other = write("other.csv", "id,k\n1,hot\n2,hot\n3,k3\n");
        List<Case> cases = List.of(
                new Case("map-join", "inner-join", "%s", "rdd.join(other)"),
                new Case("map-join", "outer-join", "%s", "rdd.leftOuterJoin(other)"),
                new Case("drop-nulls", "inner-join", "({%s}).join(other, 4)", "rdd.join(other)"),
                new Case("combiner", "aggregate", "%s", "rdd.groupByKey().mapValues(_.sum)"));
        StringBuilder code = new StringBuilder();
        List<JsonNode> promised = new ArrayList<>();
        for (Case one : cases) {
            Path emitted = folder.resolve("code" + promised.size());
            JsonNode report = Run.report(
                    "fix",
                    keys,
                    "-k",
                    "k",
                    "--partitioner",
                    "spark-rdd",
                    "-r",
                    4,
                    "--maps",
                    4,
                    "--operation",
                    one.operation,
                    one.operation.endsWith("join") ? List.of("--other-side", other) : List.of(),
                    "--remedy",
                    one.remedy,
                    "--emit",
                    emitted);
            code.append("case \"%d\" => ({%s}: RDD[_], %s: RDD[_])\n"
                    .formatted(
                            promised.size(),
                            one.changed.formatted(Files.readString(emitted.resolve("driver.txt"))),
                            one.plain));
            promised.add(Run.ofKind(report.get("remedies"), one.remedy).get("partitionRecords"));
        }
        write("Job.scala", PROGRAM.replace("CASES", code));
        Run.process(RealSpark.java(folder, "scala.tools.nsc.Main", "-usejavacp", "-nowarn", "Job.scala"))
                .succeeded();
        for (int at = 0; at < cases.size(); at++) {
            List<String> said = Run.process(RealSpark.java(folder, "Job", at))
                    .succeeded()
                    .out()
                    .lines()
                    .toList();
            assertThat(said.get(said.size() - 1)).as("%s", cases.get(at)).isEqualTo("true");
            assertThat(Run.MAPPER.readTree(said.get(said.size() - 2)))
                    .as("%s", cases.get(at))
                    .isEqualTo(
                            cases.get(at).remedy.equals("map-join")
                                    ? Run.MAPPER.readTree("[0, 0, 0, 0]")
                                    : promised.get(at));
        }
    }
}
