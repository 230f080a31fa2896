package io.skewscope.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.base.text.Figures;
import io.skewscope.job.cluster.MiniCluster;
import io.skewscope.job.jar.JobJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs jobs on the mini cluster at {@code tune}'s count and at others, and writes a table of their reduce phases' real times.
 * It is a JUnit class, since only the build's tests of the cluster have YARN on their class path.
 */
class CountBenchmark {
    private static final List<Integer> COUNTS = List.of(1, 2, 3, 4, 6);
    private static final Path EXAMPLES =
            Path.of("target/test-jars/hadoop-examples.jar").toAbsolutePath();

    @TempDir
    Path folder;

    /** A job that takes its number of reducers from that property. */
    private record Case(String name, Path jar, String main, String property, List<Object> words) {}

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void tunesCountBesideOthers() throws Exception {
        Path jar = JobJars.build(folder, JobJars.SOURCES);
        List<String> table = new ArrayList<>(
                List.of("| Job | `tune` | Seconds at " + COUNTS + " | Above the best |", "| --- | --- | --- | --- |"));
        // The node has room for the master and for as many reducers as there are cores.
        int containers = Runtime.getRuntime().availableProcessors() + 1;
        try (MiniCluster cluster = new MiniCluster(
                folder,
                "yarn.minicluster.yarn.nodemanager.resource.memory-mb=" + 512 * containers,
                "mapred.child.java.opts=-XX:+UseSerialGC",
                "mapreduce.job.reduce.slowstart.completedmaps=1")) {
            for (Case one : List.of(
                    new Case(
                            "Comparing all pairs, of 60 even keys",
                            jar,
                            "Reducers",
                            "reducers",
                            List.of("Inversions", input(cluster, "even", 14_000, 59, 14_000))),
                    new Case(
                            "Digests, with a key of 60%",
                            jar,
                            "Reducers",
                            "reducers",
                            List.of("Digest", input(cluster, "hot", 3_000_000, 20_000, 100))),
                    new Case(
                            "Hadoop's `WordCount`",
                            EXAMPLES,
                            "wordcount",
                            "mapreduce.job.reduces",
                            List.of(input(cluster, "words", 100_000, 5_000, 100))))) {
                table.add(row(cluster, one));
                Files.write(Path.of("target/counts.md"), table);
            }
        }
    }

    private String input(MiniCluster cluster, String name, int hot, int keys, int each) throws IOException {
        Path local = JobJars.keyedLines(folder.resolve(name), hot, keys, each);
        cluster.hdfs
                .getFileSystem()
                .copyFromLocalFile(
                        new org.apache.hadoop.fs.Path(local.toUri()), new org.apache.hadoop.fs.Path("/" + name));
        return "/" + name;
    }

    private List<String> words(Case one, int count) {
        return Run.words(
                one.main,
                "-conf",
                folder.resolve("conf/mapred-site.xml"),
                "-D",
                one.property + "=" + count,
                one.words,
                "/out/" + UUID.randomUUID());
    }

    private String row(MiniCluster cluster, Case one) throws Exception {
        ProcessBuilder tune = Run.jar(
                List.of(),
                "tune",
                "--format",
                "json",
                "--cluster",
                "http://" + cluster.yarn.getConfig().get(YarnConfiguration.RM_WEBAPP_ADDRESS),
                "--jar",
                one.jar,
                "--",
                words(one, 4));
        tune.environment().put("HADOOP_CONF_DIR", folder.resolve("conf").toString());
        JsonNode advice = Run.process(tune).succeeded().json();
        int chosen = advice.get("recommendedReducers").asInt();
        assertThat(COUNTS).contains(chosen);
        Map<Integer, Double> seconds = new TreeMap<>();
        for (int count : COUNTS) {
            seconds.put(count, reduceSeconds(cluster, one, count));
        }
        return String.format(
                Locale.ROOT,
                "| %s | %d on %d slots | %s | %.0f%% |",
                one.name,
                chosen,
                advice.get("slots").asInt(),
                seconds.values().stream().map(each -> Figures.decimal(each, 1)).toList(),
                100 * (seconds.get(chosen) / Collections.min(seconds.values()) - 1));
    }

    /** Returns the time from the last map's end to the last reducer's. */
    private double reduceSeconds(MiniCluster cluster, Case one, int count) throws Exception {
        String log = Run.process(JobJars.java(
                        folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.apache.hadoop.util.RunJar",
                        one.jar,
                        words(one, count)))
                .succeeded()
                .err();
        Cluster client = new Cluster(cluster.yarn.getConfig());
        Job job = client.getJob(Stream.of(client.getAllJobStatuses())
                .map(JobStatus::getJobID)
                .max(Comparator.naturalOrder())
                .orElseThrow());
        assertThat(job.getTaskReports(TaskType.REDUCE)).as(log).hasSize(count);
        return (double) (end(job, TaskType.REDUCE) - end(job, TaskType.MAP)) / 1000;
    }

    private static long end(Job job, TaskType type) throws Exception {
        return Stream.of(job.getTaskReports(type))
                .mapToLong(TaskReport::getFinishTime)
                .max()
                .orElseThrow();
    }
}
