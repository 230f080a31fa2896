package io.skewscope.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.Run;
import io.skewscope.job.jar.JobJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Holds the predicted time and heap of real reducers against their runs on the local runner, as Markdown tables. */
public final class ReducerBenchmark {
    private static final int ROUNDS = 3;
    private static final String EXAMPLES = "target/test-jars/hadoop-examples.jar";
    private static final String EXAMPLE = "org.apache.hadoop.examples.";

    /** A job whose words end before its output folder. */
    private record Case(String name, String main, List<Object> words) {}

    private record Ran(Run run, double seconds) {}

    private final Path folder = Files.createTempDirectory("skewscope-reducers");
    private final Path jar = JobJars.build(folder, JobJars.SOURCES);

    private ReducerBenchmark() throws IOException {}

    public static void main(String[] words) throws Exception {
        ReducerBenchmark benchmark = new ReducerBenchmark();
        try {
            benchmark.run(name -> words.length == 0 || Arrays.stream(words).anyMatch(name::contains));
        } finally {
            FileUtils.deleteDirectory(benchmark.folder.toFile());
        }
    }

    private void run(Predicate<String> wanted) throws Exception {
        Path small = JobJars.keyedLines(folder.resolve("small"), 36_000, 10_000, 10);
        Path medium = JobJars.keyedLines(folder.resolve("medium"), 900_000, 5_000, 60);
        Path large = JobJars.keyedLines(folder.resolve("large"), 3_000_000, 5_000, 100);
        System.out.println(
                "| Reducer | Real seconds | Error | Errors of the rounds | Seconds added |\n| --- | --- | --- | --- | --- |");
        for (Case one : List.of(
                own("A sum", "Sum", medium),
                own("A sum, in the old API", "OldSum", medium),
                own("40 digests of each record", "Digest", medium),
                own("Comparing all pairs", "Inversions", small),
                own("A median, by sorting", "Median", large),
                own("A join", "Join", large + "," + JobJars.names(folder.resolve("names"), 5_000)),
                new Case("Hadoop's `WordCount`", EXAMPLE + "WordCount", List.of(medium)),
                new Case("Hadoop's `SecondarySort`", EXAMPLE + "SecondarySort", List.of(large)),
                new Case(
                        "Hadoop's `Sort`",
                        EXAMPLE + "Sort",
                        List.of(
                                "-r",
                                4,
                                "-inFormat",
                                "org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat",
                                "-outKey",
                                "org.apache.hadoop.io.Text",
                                "-outValue",
                                "org.apache.hadoop.io.Text",
                                large)),
                new Case(
                        "Streaming, with awk",
                        "org.apache.hadoop.streaming.HadoopStreaming",
                        List.of(
                                "-numReduceTasks",
                                4,
                                "-mapper",
                                "cat",
                                "-reducer",
                                "awk '{for (i = 0; i < 60; i++) sum += sqrt($2 + i)} END {print sum}'",
                                "-input",
                                medium,
                                "-output")))) {
            if (wanted.test(one.name)) {
                time(one);
            }
        }
        System.out.println("\n| Reducer | Least heap that ran, MiB | Predicted | Error |\n| --- | --- | --- | --- |");
        for (Case one : List.of(
                own("Heap of a median", "Median", medium), own("Heap of a distinct count", "Distinct", medium))) {
            if (wanted.test(one.name)) {
                heap(one);
            }
        }
    }

    private static Case own(String name, String reducer, Object input) {
        return new Case(name, "Reducers", List.of(reducer, input));
    }

    private String jars() {
        return jar + ":" + EXAMPLES + ":" + JobJars.STREAMING;
    }

    private Ran ran(ProcessBuilder command) throws Exception {
        FileUtils.deleteDirectory(folder.resolve("out").toFile());
        long start = System.nanoTime();
        return new Ran(Run.process(command), (System.nanoTime() - start) / 1e9);
    }

    private Ran predicted(Case one, Object... options) throws Exception {
        return ran(Run.jar(
                List.of(),
                "analyze",
                options,
                "--format",
                "json",
                "--jar",
                jar,
                "--classpath",
                jars(),
                "--",
                one.main,
                one.words,
                folder.resolve("out")));
    }

    private Run real(Case one, int heapMebibytes, int bufferMebibytes) throws Exception {
        return ran(new ProcessBuilder(Run.words(
                        "java",
                        "-Xmx" + heapMebibytes + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        "target/skewscope.jar:" + jars(),
                        one.main,
                        "-D",
                        "mapreduce.job.reduce.shuffle.consumer.plugin.class=Reducers$Stopwatch",
                        "-D",
                        "mapreduce.task.io.sort.mb=" + bufferMebibytes,
                        "-D",
                        "hadoop.tmp.dir=" + folder.resolve("tmp"),
                        one.words,
                        folder.resolve("out"))))
                .run;
    }

    private static double most(JsonNode report, String field) {
        return report.get("partitions")
                .valueStream()
                .mapToDouble(partition -> partition.get(field).asDouble())
                .max()
                .orElseThrow();
    }

    private void time(Case one) throws Exception {
        double[] real = new double[ROUNDS];
        double[] errors = new double[ROUNDS];
        double[] added = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            Ran timed = predicted(one);
            JsonNode report = timed.run.succeeded().json();
            if (!report.get("timeBasis").asText().equals("timed")) {
                throw new IllegalStateException(one.name + ": " + report.get("warnings"));
            }
            added[round] = timed.seconds - predicted(one, "--rate", "1000/s").seconds;
            real[round] = real(one, 2048, 100)
                    .succeeded()
                    .err()
                    .lines()
                    .filter(line -> line.startsWith("REDUCED "))
                    .mapToDouble(line -> Double.parseDouble(line.substring("REDUCED ".length())))
                    .max()
                    .orElseThrow();
            errors[round] = 100 * (most(report, "seconds") / real[round] - 1);
        }
        Stream.of(real, errors, added).forEach(Arrays::sort);
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %+.0f%% | %+.0f%% to %+.0f%% | %.1f |%n",
                one.name,
                real[ROUNDS / 2],
                errors[ROUNDS / 2],
                errors[0],
                errors[ROUNDS - 1],
                added[ROUNDS / 2]);
    }

    /** Finds the least heap in which the real job runs, to within 5%. */
    private void heap(Case one) throws Exception {
        double predicted = most(predicted(one).run.succeeded().json(), "heapBytes") / (1 << 20);
        double fails = predicted / 2;
        double runs = 2 * predicted;
        while (runs > 1.05 * fails) {
            int tried = (int) Math.sqrt(fails * runs);
            if (real(one, tried, 4).exitCode() == 0) {
                runs = tried;
            } else {
                fails = tried;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.0f | %.0f | %+.0f%% |%n",
                one.name,
                runs,
                predicted,
                100 * (predicted / runs - 1));
    }
}
