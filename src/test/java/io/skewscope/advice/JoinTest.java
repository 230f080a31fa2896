package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinTest extends InFolder {
    private List<Object> join(String left, String right, String partitioner, String operation) {
        return List.of(
                write("l.csv", "k,n\n" + left.replace(' ', '\n')),
                "-k",
                "k",
                "--count",
                "n",
                "--null",
                "-",
                "--partitioner",
                partitioner,
                "--operation",
                operation,
                "--other-side",
                write("r.csv", "k,n\n" + right.replace(' ', '\n')),
                "--value-bytes",
                10);
    }

    @ParameterizedTest
    @CsvSource({
        "spark-sql,inner-join,16,6",
        "hive-v2,inner-join,16,6",
        "spark-sql,outer-join,116,110",
        "spark-rdd,inner-join,166,5006",
        "hash,outer-join,166,5010"
    })
    void nullKeysFollowTheEngineAndTheKindOfJoin(String partitioner, String operation, long shuffled, long output) {
        JsonNode report = Run.report("analyze", join("a,3 b,4 -,100", "a,2 c,7 -,50", partitioner, operation), "-r", 3);
        assertThat(report.get("totalRecords").asLong()).isEqualTo(shuffled);
        assertThat(Run.longs(report.get("partitions"), "outputRows").stream()
                        .mapToLong(rows -> rows)
                        .sum())
                .isEqualTo(output);
    }

    @ParameterizedTest
    @CsvSource({
        "'a,100 b,90 c,90 d,90','a,100 b,90',join-explosion",
        "'a,9000 b,90 c,90 d,90','a,3 b,3 c,3 d,3',hot-key"
    })
    void aKeyExplodesOnlyIfItMultipliesMoreThanTheOthers(String left, String right, String cause) {
        assertThat(Run.kinds(Run.report("analyze", join(left, right, "hash", "inner-join"), "-r", 4)
                        .get("causes")))
                .first()
                .isEqualTo(cause);
    }

    @Test
    void tuneCountsTheOutputRows() {
        assertThat(Run.report("tune", join("a,1000 b,5", "a,1000", "hash", "inner-join"), "--slots", 4)
                        .get("floorSeconds")
                        .asDouble())
                .isEqualTo(70);
    }

    @Test
    void aSaltIsNoWiderThanThePartitionsAndNamesItsKeys() {
        JsonNode salt = Run.ofKind(
                Run.report("fix", join("a,9000000 b,8000000 c,1", "a,1 b,1", "spark-sql", "inner-join"), "-r", 200)
                        .get("remedies"),
                "salt");
        assertThat(salt.get("summary").asText()).matches("Split \"a\" and \"b\", up to 1\\d\\d ways.");
        assertThat(salt.get("imbalance").asDouble()).isLessThan(1.1);
    }

    @Test
    void workThatMovesIntoTheMapsIsPriced() {
        List<Object> job = List.of("fix", join("a,6000000 b,4000000", "a,1", "hash", "outer-join"), "-r", 10);
        JsonNode inMaps = Run.ofKind(Run.report(job).get("remedies"), "map-join");
        assertThat(inMaps.get("reducers").asInt()).isZero();
        assertThat(inMaps.get("makespanSeconds").asDouble()).isCloseTo(10 + 60, within(0.01));
        assertThat(Run.kinds(Run.report(job, "--broadcast-limit", "1B").get("remedies")))
                .doesNotContain("map-join");
        JsonNode combiner = Run.ofKind(
                Run.report("fix", citiesWithHot("x"), "-r", 10, "--maps", 9).get("remedies"), "combiner");
        assertThat(combiner.get("mapSideSeconds").asDouble()).isEqualTo(600);
    }

    @Test
    void aRemedyForNullsThatAreNeverShuffledIsOnlyWarnedOf() {
        assertThat(Run.of("fix", join("-,100", "-,1", "spark-sql", "inner-join"), "-r", 4, "--remedy", "drop-nulls")
                        .succeeded()
                        .err())
                .contains("filters this join's null keys");
    }

    @Test
    void theRestIsNotPutBehindAHotKey() {
        Map<Object, Long> counts = keys(10_000, key -> key, 100);
        counts.put("hot", 100_000_000L);
        assertThat(Run.report("tune", counted(counts), "--slots", 50)
                        .get("recommendedReducers")
                        .asInt())
                .isBetween(25, 50);
    }

    @Test
    void aRangeHoldsTheRealRunAndMoreRunsNarrowIt() throws IOException {
        List<Object> job = List.of(
                "analyze",
                Run.ORDERS,
                "-k",
                "city",
                "-r",
                12,
                "--slots",
                3,
                "--calibrate",
                new RealJob("skewed").jhist());
        List<Double> widths = new ArrayList<>();
        for (List<?> more : List.of(List.of(), List.of("--calibrate", new RealJob("waves").jhist()))) {
            JsonNode range = Run.report(job, more).get("makespanRangeSeconds");
            assertThat(66.9).isBetween(range.get(0).asDouble(), range.get(1).asDouble());
            widths.add(range.get(1).asDouble() / range.get(0).asDouble());
        }
        assertThat(widths.get(0)).isBetween(widths.get(1) * 1.2, 3.0);
    }

    @Test
    void theOtherSideLosesOnlyTheColumnsThatItLacks() {
        List<Object> words = List.of(
                "analyze",
                write("l.csv", "k,n,size\na,3,30\nb,4,40\n"),
                "-k",
                "k",
                "--count",
                "n",
                "--bytes",
                "size",
                "-r",
                2,
                "--operation",
                "inner-join",
                "--other-side");
        assertThat(Run.report(words, write("r.csv", "k,n\na,100\n"))
                        .get("totalRecords")
                        .asLong())
                .isEqualTo(107);
        assertThat(Run.refusal(words, write("twice.csv", "k,n,n,size\na,100,1,5\n")))
                .contains("both named");
    }
}
