package io.skewscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles what {@code --emit} writes as Java 8, pastes its driver lines, and runs them as real jobs on the local
 * runner.
 */
class EmittedCodeIT extends InFolder {
    private static final String NULL_CITIES = "sample-data/orders-null-city.csv";

    /**
     * Counts each city's orders. Each reducer also lists what it was sent. For a join, lines that start with # are the
     * other side.
     */
    private static final String DRIVER = """
            import java.io.*; import java.nio.file.*; import java.util.*;
            import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;
            import org.apache.hadoop.mapreduce.lib.input.*; import org.apache.hadoop.mapreduce.lib.output.*;
            public class Driver implements java.util.concurrent.Callable<List<String>> {
              static final List<String> SENT = Collections.synchronizedList(new ArrayList<>());
              public static class ByCity extends Mapper<LongWritable, Text, Text, LongWritable> {
                protected void map(LongWritable at, Text line, Context context) throws IOException, InterruptedException {
                  if (at.get() == 0) return;
                  Text key = new Text(line.toString().split(",")[1]);
                  boolean otherSide = line.charAt(0) == '#';
                  LongWritable value = new LongWritable(otherSide ? 0 : 1);
                  if (otherSide) { OTHER_SIDE } else { context.write(key, value); }
                }
              }
              public static class Sum extends Reducer<Text, LongWritable, Text, LongWritable> {
                protected void reduce(Text key, Iterable<LongWritable> values, Context context) throws IOException, InterruptedException {
                  long sum = 0, others = 0;
                  for (LongWritable value : values) { sum += value.get(); others += value.get() == 0 ? 1 : 0; }
                  if (!context.getJobName().contains("merge")) SENT.add(context.getTaskAttemptID().getTaskID().getId() + "," + key + "," + sum + "," + others);
                  context.write(key, new LongWritable(sum));
                }
              }
              public List<String> call() throws Exception {
                org.apache.hadoop.conf.Configuration conf = new org.apache.hadoop.conf.Configuration();
                conf.setClassLoader(Driver.class.getClassLoader());
                conf.set("hadoop.tmp.dir", "FOLDER/tmp"); conf.set("mapreduce.jobtracker.staging.root.dir", "FOLDER/staging");
                conf.set("mapreduce.client.completion.pollinterval", "20"); conf.set("mapreduce.client.progressmonitor.pollinterval", "20");
                conf.set("mapreduce.task.io.sort.mb", "4"); conf.set("mapreduce.input.fileinputformat.split.maxsize", "30000");
                Job job = Job.getInstance(conf, "orders");
                job.setMapperClass(ByCity.class); job.setReducerClass(Sum.class);
                job.setOutputKeyClass(Text.class); job.setOutputValueClass(LongWritable.class);
                FileInputFormat.setInputPaths(job, "INPUT");
                FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path("FOLDER/result"));
                PASTED
                if (!succeeded) throw new IOException("the job failed");
                return SENT;
              }
            }
            """;

    private record Sent(int reducer, String city, long records, long otherSide) {}

    private JsonNode emit(String input, String remedy, Object... options) {
        return Run.ofKind(
                Run.report(
                                "fix",
                                input,
                                "-k",
                                "city",
                                "-r",
                                8,
                                "--emit",
                                folder.resolve("code"),
                                "--remedy",
                                remedy,
                                options)
                        .get("remedies"),
                remedy);
    }

    private List<Sent> runJob(String input) throws Exception {
        Path code = folder.resolve("code");
        List<String> pasted = List.of(Files.readString(code.resolve("driver.txt"))
                .replace("/path/to", code.toString())
                .split("\n\n", 2));
        write(
                "code/Driver.java",
                DRIVER.replace("FOLDER", folder.toString())
                        .replace("INPUT", Path.of(input).toAbsolutePath().toString())
                        .replace("OTHER_SIDE", pasted.size() > 1 ? pasted.get(1) : "context.write(key, value);")
                        .replace(
                                "PASTED",
                                pasted.get(0)
                                        + (pasted.get(0).contains("boolean succeeded")
                                                ? ""
                                                : "\nboolean succeeded = job.waitForCompletion(true);")));
        write("code/YourMergingReducer.java", "public class YourMergingReducer extends Driver.Sum {}");
        compileAsJava8(code);
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {code.toUri().toURL()}, getClass().getClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            List<?> sent = (List<?>)
                    ((Callable<?>) loader.loadClass("Driver").getConstructor().newInstance()).call();
            return sent.stream()
                    .map(line -> line.toString().split(",", -1))
                    .map(cells -> new Sent(
                            Integer.parseInt(cells[0]), cells[1], Long.parseLong(cells[2]), Long.parseLong(cells[3])))
                    .toList();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static void compileAsJava8(Path code) throws IOException {
        try (Stream<Path> files = Files.list(code)) {
            List<String> arguments = Run.words(
                    "--release",
                    8,
                    "-proc:none",
                    "-nowarn",
                    "-encoding",
                    "US-ASCII",
                    "-cp",
                    System.getProperty("java.class.path"),
                    files.filter(file -> file.toString().endsWith(".java")).toList());
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new)))
                    .as(errors.toString(UTF_8))
                    .isZero();
        }
    }

    private static List<Long> loads(List<Sent> sent) {
        return IntStream.range(0, 8)
                .mapToObj(reducer -> sent.stream()
                        .filter(one -> one.reducer == reducer)
                        .mapToLong(one -> one.records + one.otherSide)
                        .sum())
                .toList();
    }

    private static List<Long> promised(JsonNode remedy) {
        return remedy.get("partitionRecords")
                .valueStream()
                .map(JsonNode::asLong)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"isolate", "rehash", "total-order"})
    void eachReducerGetsWhatWasPredicted(String kind) throws Exception {
        JsonNode remedy = emit(Run.ORDERS, kind);
        assertThat(loads(runJob(Run.ORDERS))).isEqualTo(promised(remedy));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spread-nulls", "salt"})
    void aSplitAggregateIsSpreadAndMergedToThePlainResult(String kind) throws Exception {
        List<Long> promised = promised(emit(NULL_CITIES, kind, "--operation", "aggregate"));
        List<Sent> sent = runJob(NULL_CITIES);
        IntStream.range(0, 8)
                .forEach(reducer ->
                        assertThat(loads(sent).get(reducer)).isCloseTo(promised.get(reducer), withinPercentage(5)));
        assertThat(sent.stream().map(Sent::city).filter(city -> !city.isEmpty()))
                .doesNotHaveDuplicates();
        List<String> merged = new ArrayList<>();
        for (int part = 0; part < 8; part++) {
            merged.addAll(Files.readAllLines(folder.resolve("result/part-r-0000" + part)));
        }
        assertThat(merged)
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of(NULL_CITIES)).stream()
                        .skip(1)
                        .collect(Collectors.groupingBy(line -> line.split(",", -1)[1], Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(city -> city.getKey() + "\t" + city.getValue())
                        .toList());
        assertThat(folder.resolve("result-partials")).doesNotExist();
    }

    @Test
    void everyPieceOfAJoinsKeyMeetsTheWholeOtherSide() throws Exception {
        String other = "#1,Mumbai,0\n#2,Mumbai,0\n#3,Dakar,0\n#4,Mumbai,0\n";
        emit(
                Run.ORDERS,
                "salt",
                "--operation",
                "inner-join",
                "--other-side",
                write("other.csv", "id,city,x\n" + other));
        List<Sent> sent = runJob(
                write("both.csv", Files.readString(Path.of(Run.ORDERS)) + other).toString());
        assertThat(sent.stream().filter(one -> one.city.equals("Mumbai")))
                .hasSizeGreaterThan(4)
                .allMatch(one -> one.otherSide == 3);
        assertThat(sent.stream().filter(one -> one.city.equals("Dakar")).map(Sent::otherSide))
                .containsExactly(1L);
    }

    @Test
    void aCombinerLeavesEachMapOneRecordForAKey() throws Exception {
        emit(Run.ORDERS, "combiner", "--operation", "aggregate");
        // The job's reducer is the combiner too, so it lists the maps' partial sums as well as the whole.
        List<Long> sums = runJob(Run.ORDERS).stream()
                .filter(one -> one.city.equals("Mumbai"))
                .map(Sent::records)
                .toList();
        assertThat(sums).hasSize(1 + 14).endsWith(11_947L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"combiner", "salt"})
    void withDataAloneTheReducerIsNotReused(String kind) {
        emit(Run.ORDERS, kind, "--operation", "aggregate");
        assertThat(folder.resolve("code/driver.txt"))
                .content()
                .contains("YourMergingReducer.class")
                .doesNotContain("getReducerClass");
    }

    @Test
    void droppedNullsReachNoReducer() throws Exception {
        JsonNode remedy = emit(NULL_CITIES, "drop-nulls", "--operation", "inner-join");
        Path driver = folder.resolve("code/driver.txt");
        Files.writeString(driver, Files.readString(driver) + "context.write(key, value);");
        Path marked = write("marked.csv", Files.readString(Path.of(NULL_CITIES)).replaceAll("(?m)^", "#"));
        assertThat(loads(runJob(marked.toString()))).isEqualTo(promised(remedy));
    }

    static Stream<Arguments> awkwardKeys() {
        return Stream.of(
                Arguments.of(
                        "text",
                        List.of(
                                "say \"hi\"",
                                "back\\u0022slash",
                                "*/ end",
                                "two\r\nlines",
                                "研发 😀",
                                "\0\u2028",
                                "é".repeat(70_000))),
                Arguments.of("bytes", List.of("é", "\0")),
                Arguments.of("java-string", List.of("é", "{{key}}")),
                Arguments.of("int", List.of("-2147483648", "010")),
                Arguments.of("vlong", List.of("-9223372036854775808")),
                Arguments.of("float", List.of("NaN", "-0.0", "1e10")),
                Arguments.of("double", List.of("-Infinity", "4.9E-324")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("awkwardKeys")
    void anyKeySurvivesAsALiteral(String type, List<String> awkward) throws IOException {
        Map<Object, Long> counts = keys(500, key -> 100 + key, 100);
        awkward.forEach(key -> counts.put(key, 100_000L));
        List<Object> job = List.of(counted(counts), "--key-type", type, "-r", 12);
        JsonNode remedy = Run.ofKind(
                Run.report("fix", job, "--emit", folder.resolve("code"), "--remedy", "isolate")
                        .get("remedies"),
                "isolate");
        compileAsJava8(folder.resolve("code"));
        assertThat(Run.loads(
                        Run.report("analyze", job, "--partitioner", folder.resolve("code/IsolatingPartitioner.java"))))
                .isEqualTo(promised(remedy));
    }
}
