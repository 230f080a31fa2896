package io.skewscope.advice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.Run;
import io.skewscope.advice.remedy.Reliance;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.Safety;
import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.engine.remedy.Placing;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.job.ReducerFindings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SafetyTest extends InFolder {
    private static final String ANY_PARTITIONER = "reducer-count rehash isolate total-order";

    private static Operation join(String sparksName) {
        return Operation.Join.of(JoinKind.named(sparksName).orElseThrow());
    }

    private static Safety judge(RemedyKind kind, Operation operation) {
        Reliance job =
                new Reliance(operation, Placing.BY_THE_ENGINE, ReducerFindings.NONE, Set.of(), 4, count -> false);
        return Safety.of(kind, new Remedy.Rehash(), List.of(), job, null);
    }

    static Stream<Arguments> operations() {
        return Stream.of(
                Arguments.of(Operation.aggregate(), ANY_PARTITIONER + " spread-nulls salt combiner"),
                Arguments.of(
                        new Operation.Aggregate(Operation.Merging.IMPOSSIBLE, PartialAggregation.COLLECTS),
                        ANY_PARTITIONER),
                Arguments.of(new Operation.DistinctCount(), ANY_PARTITIONER + " spread-nulls salt"),
                Arguments.of(
                        join("LeftSemi"), ANY_PARTITIONER + " aggregate-first spread-nulls salt drop-nulls map-join"),
                Arguments.of(join("RightOuter"), ANY_PARTITIONER + " spread-nulls salt map-join"),
                Arguments.of(join("FullOuter"), ANY_PARTITIONER),
                Arguments.of(join("ExistenceJoin(exists#7)"), ANY_PARTITIONER + " aggregate-first"),
                Arguments.of(new Operation.Window(false), ANY_PARTITIONER),
                Arguments.of(new Operation.Sort(), "reducer-count total-order"),
                Arguments.of(new Operation.Unknown(), ANY_PARTITIONER));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void onlyWhatKeepsTheResultIsLegal(Operation operation, String legal) {
        assertThat(Arrays.stream(RemedyKind.values())
                        .filter(kind -> kind != RemedyKind.ADAPTIVE
                                && judge(kind, operation).isLegal())
                        .map(Labels::of))
                .containsExactly(legal.split(" "));
    }

    @Test
    void aJoinTypeThatIsNotKnownIsNotGuessed() {
        assertThat(JoinKind.named("AsOf")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"INNER,12,0", "LEFT_OUTER,12,3", "FULL_OUTER,12,3", "SEMI,3,0", "ANTI,0,3", "EXISTENCE,3,3"})
    void threeRowsJoinedToFourAndToNone(JoinKind kind, int matched, int unmatched) {
        assertThat(kind.outputRows(3, 4)).isEqualTo(matched);
        assertThat(kind.outputRows(3, 0)).isEqualTo(unmatched);
    }

    @ParameterizedTest
    @CsvSource({
        "'sum,avg,count',SUMS",
        "'',SUMS",
        "'sum,approx_count_distinct',SUMMARISES",
        "distinct,SUMMARISES",
        "'sum,percentile_disc',COLLECTS",
        "ScalaAggregator,COLLECTS"
    })
    void anAggregateMergesOnlyIfItIsKnownTo(String functions, PartialAggregation partial) {
        assertThat(PartialAggregation.of(List.of(StringUtils.split(functions, ','))))
                .isEqualTo(partial);
    }

    private JsonNode readings(Object... options) throws IOException {
        String rows = IntStream.range(0, 4000)
                .mapToObj(at -> (at % 5 < 2 ? "hub" : "s" + at % 200) + "," + at + "\n")
                .collect(joining());
        return Run.report(
                "fix",
                write("readings.csv", "station,hour\n" + rows),
                "-k",
                "station",
                "-k",
                "hour",
                "-r",
                4,
                "--total-records",
                "40M",
                "--partitioner",
                "key-field",
                "-D",
                "mapreduce.partition.keypartitioner.options=-k1,1",
                options);
    }

    @Test
    void theEmittedPartitionerPlacesWholePrefixesAsPromised() throws IOException {
        JsonNode report = readings("--emit", folder.resolve("code"));
        assertThat(report.get("recommendedRemedy").asText()).isEqualTo("isolate");
        assertThat(Run.ofKind(report.get("remedies"), "rehash").get("whyUnsafe").asText())
                .contains("KeyFieldBasedPartitioner keeps together");
        assertThat(folder.resolve("code/driver.txt"))
                .content()
                .startsWith("// Unproved: ")
                .contains("carries nothing from key to key");
        JsonNode promised = Run.ofKind(report.get("remedies"), "isolate").get("partitionRecords");
        assertThat(promised.get(0).asLong()).isEqualTo(16_000_000);
        assertThat(Run.loads(Run.report(
                        "analyze",
                        folder.resolve("readings.csv"),
                        "-k",
                        "station",
                        "-k",
                        "hour",
                        "-r",
                        4,
                        "--total-records",
                        "40M",
                        "--partitioner",
                        folder.resolve("code/IsolatingPartitioner.java"),
                        "-D",
                        "mapreduce.partition.keypartitioner.options=-k1,1")))
                .isEqualTo(promised.valueStream().map(JsonNode::asLong).toList());
    }

    @Test
    void anUnsafeRemedyIsNotWrittenEvenByName() {
        assertThat(Run.refusal(
                        "fix",
                        Run.ORDERS,
                        "-k",
                        "city",
                        "-r",
                        4,
                        "--partitioner",
                        "total-order",
                        "--remedy",
                        "rehash",
                        "--emit",
                        folder.resolve("code")))
                .contains("would lose the order");
        assertThat(folder.resolve("code")).doesNotExist();
    }
}
