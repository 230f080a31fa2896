package io.skewscope.engine.user;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserClassTest extends InFolder {
    private static final List<Object> ORDERS = List.of(Run.ORDERS, "-k", "city", "-r", 6);
    private static final String IMPORTS =
            "package com.example; import org.apache.hadoop.io.*; import org.apache.hadoop.conf.*; import"
                    + " org.apache.hadoop.mapred.JobConf;\n";

    private List<Object> partitioner(String body, String members) {
        return List.of(
                "--partitioner",
                write(
                        "P.java",
                        IMPORTS + "public class P extends org.apache.hadoop.mapreduce.Partitioner<Text, Text> {"
                                + members + "\npublic int getPartition(Text key, Text value, int n) { " + body
                                + " } }"));
    }

    private List<String> violations(Object... arguments) {
        Run run = Run.of("check", arguments, "--format", "json");
        List<String> kinds = Run.kinds(run.json().get("violations"));
        assertThat(run.exitCode()).isEqualTo(kinds.isEmpty() ? 0 : 1);
        return kinds;
    }

    @Test
    void aClassThatHashesAsHadoopDoesGivesTheRealCounters() throws IOException {
        List<Object> hash = partitioner("return (key.hashCode() & Integer.MAX_VALUE) % n;", "");
        new RealJob("skewed").assertSameCounters(Run.report("analyze", ORDERS, "--maps", 4, hash));
        assertThat(violations(ORDERS, hash)).isEmpty();
    }

    @Test
    void anOldApiClassFromAFolderIsConfiguredAndGivenItsDeclaredTypes() {
        Path source = write(
                "Old.java",
                IMPORTS
                        + "public class Old implements org.apache.hadoop.mapred.Partitioner<IntWritable,"
                        + " LongWritable> { int step, count;"
                        + " public void configure(JobConf job) { step = job.getInt(\"step\", 1); count ="
                        + " job.getNumReduceTasks(); }"
                        + " public int getPartition(IntWritable key, LongWritable value, int n) { return (int)"
                        + " (key.get() / step + value.get()) % count; } }");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString()))
                .isZero();
        JsonNode report = Run.report(
                "analyze",
                write("a.csv", "k,v\n05,0\n5,0\n15,1\n"),
                "-k",
                "k",
                "--value",
                "v",
                "-r",
                3,
                "--partitioner",
                "com.example.Old",
                "--classpath",
                folder,
                "-D",
                "step=10",
                "-D",
                "stpe=1");
        assertThat(Run.loads(report)).containsExactly(2L, 0L, 1L);
        assertThat(report.at("/partitions/2/bytes").asInt()).isEqualTo(1 + 1 + 4 + 8 + 6);
        assertThat(report.get("warnings").toString())
                .contains("stpe has no effect")
                .doesNotContain("step has");
    }

    @Test
    void aKeyClassIsBuiltFromItsColumns() {
        Path pair = write(
                "Pair.java",
                IMPORTS
                        + "public class Pair implements Writable { String name; int year; public Pair(String name,"
                        + " int year) { this.name = name; this.year = year; }"
                        + " public void write(java.io.DataOutput out) throws java.io.IOException {"
                        + " out.writeUTF(name); out.writeInt(year); } public void"
                        + " readFields(java.io.DataInput in) {}"
                        + " public int hashCode() { return year; } }");
        JsonNode report = Run.report(
                "analyze",
                write("a.csv", "a,b\nx,2001\ny,2001\nx,2000\n"),
                "-k",
                "a",
                "-k",
                "b",
                "-r",
                2,
                "--key-class",
                pair,
                "--value-bytes",
                0);
        assertThat(Run.loads(report)).containsExactly(1L, 2L);
        assertThat(report.at("/partitions/0/bytes").asInt()).isEqualTo(1 + 1 + 7 + 6);
    }

    @Test
    void aClassThatFailsFailsTheJobUnlessThereIsOneReducer() {
        List<Object> broken = partitioner("return key.toString().equals(\"Dakar\") ? n : 0;", "");
        Run run = Run.of("analyze", ORDERS, broken);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("Hadoop would fail", "\"Dakar\"", "returns 6");
        assertThat(Run.loads(Run.report("analyze", Run.ORDERS, "-k", "city", "-r", 1, broken)))
                .containsExactly(20_000L);
    }

    @Test
    void mistakesAroundAClassArePlainMessages() {
        assertThat(Run.refusal("analyze", ORDERS, partitioner("return nope;", "")))
                .contains("P.java:3", "nope");
        assertThat(Run.refusal("analyze", ORDERS, "--partitioner", "com.example.Gone"))
                .contains("com.example.Gone", "--classpath");
        assertThat(Run.refusal("analyze", ORDERS, "--partitioner", "java.lang.String"))
                .contains("not a partitioner");
        assertThat(Run.refusal("analyze", ORDERS, "--key-type", "long", partitioner("return 0;", "")))
                .contains("Text", "LongWritable");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "out-of-range | return key.hashCode() % n; |",
                "throws | return key.toString().charAt(0) % n; |",
                "split-key | return (value.hashCode() & 255) % n; |",
                "split-key | return turn++ % n; | int turn;",
                "split-key | return seen.computeIfAbsent(key.toString(), k -> seen.size()) % n; | static"
                        + " java.util.Map<String, Integer> seen = new java.util.HashMap<>();",
                "throws | return getPartition(key, value, n); |",
                "split-key | return new java.util.Random().nextInt(n); |",
                "unstable | return (Size.values()[key.getLength() % 2].hashCode() & 65535) % n; | enum Size { ODD,"
                        + " EVEN }"
            })
    void checkFindsEachViolationAlone(String kind, String body, String members) {
        assertThat(violations(ORDERS, partitioner(body, requireNonNullElse(members, ""))))
                .containsExactly(kind);
    }

    @Test
    void aSplitIsFoundEvenIfEveryKeyIsUnique() {
        assertThat(violations(
                        Run.ORDERS, "-k", "order_id", "-r", 6, partitioner("return (value.hashCode() & 255) % n;", "")))
                .containsExactly("split-key");
    }

    @Test
    void whatTheJobDoesNotMeetIsOnlyAWarning() {
        assertThat(Run.of("check", ORDERS, partitioner("return key.getLength() % 6;", ""))
                        .succeeded()
                        .err())
                .contains("With 5 reducers instead");
        assertThat(Run.of("check", ORDERS, "--partitioner", "sample-data/partitioners/AbsPartitioner.java")
                        .succeeded()
                        .err())
                .contains("polygenelubricants");
    }

    @Test
    void adviceLeavesOutTheCountsAtWhichAClassFails() {
        List<Object> forSix = partitioner("return (key.hashCode() & Integer.MAX_VALUE) % 6;", "");
        assertThat(Run.longs(
                        Run.report("tune", Run.ORDERS, "-k", "city", "--slots", 2, forSix)
                                .get("candidates"),
                        "reducers"))
                .containsExactly(1L, 6L, 7L, 8L);
        assertThat(Run.kinds(Run.report("fix", ORDERS, forSix).get("remedies"))).contains("reducer-count");
    }

    @Test
    void anAllowedSplitComesWithAReminder() {
        assertThat(Run.of(
                                "check",
                                ORDERS,
                                "--partitioner",
                                "sample-data/partitioners/NullSaltingPartitioner.java",
                                "--allow-split",
                                "")
                        .succeeded()
                        .err())
                .contains("merge them");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "return value.getLength() % n; | | reads each record's value",
                "return turn++ % n; | int turn; | splits the key"
            })
    void aClassThatCountsCannotStandForIsRefused(String body, String members, String reason) {
        List<Object> own = partitioner(body, members == null ? "" : members);
        assertThat(Run.refusal("tune", Run.ORDERS, "-k", "city", "--slots", 4, own))
                .contains(reason);
        assertThat(Run.refusal("analyze", citiesWithHot("Lagos"), "-r", 4, own)).contains(reason);
        assertThat(Run.report("analyze", ORDERS, own).get("totalRecords").asInt())
                .isEqualTo(20_000);
    }
}
