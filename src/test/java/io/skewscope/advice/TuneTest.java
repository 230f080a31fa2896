package io.skewscope.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.InFolder;
import io.skewscope.RealJob;
import io.skewscope.Run;
import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.KeyedLoads;
import io.skewscope.advice.tune.Sweep;
import io.skewscope.engine.Engine;
import io.skewscope.engine.hadoop.HadoopHash;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.Tally;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Workload;
import io.skewscope.model.time.CostModel;
import io.skewscope.model.time.Rate;
import io.skewscope.model.time.TimeBasis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TuneTest extends InFolder {
    private static int recommended(Object... arguments) {
        return Run.report("tune", arguments).get("recommendedReducers").asInt();
    }

    /** Too many keys for every count to be simulated, so the bounds must rule the others out rightly. */
    @ParameterizedTest
    @CsvSource({"1, 0, 10", "2, 0.8, 10", "3, 1.2, 0", "4, 0.5, 600"})
    void skippingCountsNeverChangesTheAnswer(long seed, double skew, double overhead) {
        SplittableRandom random = new SplittableRandom(seed);
        try (BlockStore store = new BlockStore(folder)) {
            KeyCounter counter = new KeyCounter(store);
            Tally tally = counter.newTally();
            for (int rank = 1; rank <= 80_000; rank++) {
                tally.add(
                        Key.of(Long.toHexString(random.nextLong())),
                        (long) (1 + 5000 / Math.pow(rank / 2000.0, skew)),
                        0);
            }
            KeyedLoads loads = new KeyedLoads(
                    Workload.recordsOf(counter.finish()), HadoopHash.plain(WritableType.TEXT), LoadUnit.RECORDS);
            CostModel cost = new CostModel(Rate.DEFAULT_RECORDS, overhead, 70, TimeBasis.ASSUMED);
            Sweep sweep = new Sweep(loads, cost, Engine.Costs.OF_MAPREDUCE);
            List<Candidate> all =
                    loads
                            .loads(IntStream.rangeClosed(1, Math.min(280, sweep.mostWorthStarting()))
                                    .toArray())
                            .stream()
                            .map(each -> Candidate.of(each, each, cost, 0))
                            .toList();
            double best =
                    all.stream().mapToDouble(Candidate::makespanSeconds).min().orElseThrow();
            Sweep.Outcome outcome = sweep.search(280, List.of());
            assertThat(outcome.candidates()).hasSizeLessThan(280);
            assertThat(outcome.recommended())
                    .isEqualTo(all.stream()
                            .filter(one -> one.makespanSeconds() <= 1.05 * best)
                            .findFirst()
                            .orElseThrow());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hash", "spark-sql", "total-order"})
    void everyCandidateComesTrueInAnalyze(String partitioner) {
        List<Object> job = List.of(
                Run.ORDERS,
                "-k",
                "amount",
                "--slots",
                3,
                "--rate",
                "100/s",
                "--task-overhead",
                "10s",
                "--partitioner",
                partitioner);
        JsonNode candidates = Run.report("tune", job).get("candidates");
        assertThat(candidates).hasSize(12);
        candidates.forEach(candidate -> assertThat(Run.report("analyze", job, "-r", candidate.get("reducers"))
                        .get("makespanSeconds")
                        .asDouble())
                .isCloseTo(candidate.get("makespanSeconds").asDouble(), within(1e-6)));
    }

    @Test
    void aHotKeySetsAFloorAndPointsToFix() {
        JsonNode report = Run.report(
                "tune",
                "sample-data/hundred-million.csv",
                "-k",
                "region",
                "--count",
                "records",
                "--key-type",
                "int",
                "--slots",
                100);
        assertThat(report.get("recommendedReducers").asInt()).isEqualTo(7);
        assertThat(report.get("floorSeconds").asDouble()).isEqualTo(3610);
        assertThat(report.get("next").asText()).startsWith("skewscope fix ");
    }

    @Test
    void aCountThatResonatesWithTheHashIsNamed() {
        assertThat(Run.report("tune", counted(keys(10_000, key -> key, 10_000)), "--slots", 31)
                        .get("notes")
                        .toString())
                .contains("Avoid 31");
    }

    @Test
    void reducersStayWithinFiveGigabytesAndTheCap() {
        assertThat(recommended("--shuffle-bytes", "2TB", "--slots", 100)).isEqualTo(400);
        assertThat(recommended("--shuffle-bytes", "2TB", "--slots", 100, "--compression-ratio", 4))
                .isEqualTo(100);
        assertThat(Run.of("tune", "--shuffle-bytes", "2TB", "--slots", 100, "--max-reducers", 50)
                        .succeeded()
                        .err())
                .contains("within 5 GB");
    }

    @Test
    void onTezTheHashOfAFixedCountIsSimulated() {
        Function<String, JsonNode> tuned =
                partitioner -> Run.report("tune", Run.ORDERS, "-k", "city", "--slots", 4, "--partitioner", partitioner);
        assertThat(tuned.apply("hive-tez").get("candidates"))
                .isEqualTo(tuned.apply("hive-v2").get("candidates"));
        assertThat(tuned.apply("hive-tez").get("setting").asText()).startsWith("SET mapreduce.job.reduces=");
    }

    @ParameterizedTest
    @CsvSource({"skewed, true", "waves, false"})
    void aCalibrationPredictsTheRealRunOfWaves(String name, boolean lowerBound) throws IOException {
        JsonNode report = Run.report(
                "analyze", Run.ORDERS, "-k", "city", "-r", 12, "--slots", 3, "--calibrate", new RealJob(name).jhist());
        assertThat(report.get("makespanSeconds").asDouble()).isCloseTo(66.9, withinPercentage(20));
        assertThat(report.at("/assumptions/calibration/overheadIsLowerBound").asBoolean())
                .isEqualTo(lowerBound);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow-node", "map-only", "combiner"})
    void aRunThatCannotSupportAFitIsRefused(String name) throws IOException {
        assertThat(Run.refusal("tune", "--calibrate", new RealJob(name).jhist()))
                .contains("--rate");
    }

    @Test
    void saysThatAPartitionFileLeavesNoChoice() {
        Path points = folder.resolve("points.lst");
        List<Object> job = List.of(Run.ORDERS, "-k", "order_id", "--slots", 20, "--partitioner", "total-order");
        Run.of("analyze", job, "-r", 4, "--write-partition-file", points).succeeded();
        Run tuned = Run.of("tune", job, "--partition-file", points).succeeded();
        assertThat(tuned.out().replaceAll("\\s+", " ")).contains("set up for no other count");
        assertThat(tuned.err()).contains("The partition file fixes the count");
        assertThat(Run.of("analyze", job, "-r", 4, "--partition-file", points).out())
                .contains("skewscope tune")
                .doesNotContain("--partition-file");
    }

    @Test
    void withoutKeysEachSizingOptionIsAppliedOrRefused() throws IOException {
        List<Object> job = List.of("tune", "--shuffle-bytes", "100GB", "--slots", 10);
        assertThat(Run.report(job, "--scale", 10).get("candidates"))
                .isEqualTo(Run.report("tune", "--shuffle-bytes", "1TB", "--slots", 10)
                        .get("candidates"));
        assertThat(Run.refusal(job, "--total-records", "1M")).contains("Use --scale");
        assertThat(Run.refusal(job, "--combiner")).contains("depends on the keys");
        assertThat(Run.refusal("tune", "--calibrate", new RealJob("skewed").jhist(), "--compression-ratio", 3))
                .contains("Leave out --compression-ratio");
    }

    @Test
    void theJobsPresentCountIsNoCauseForAWarning() {
        assertThat(Run.of("tune", Run.ORDERS, "-k", "city", "--slots", 10, "-D", "mapreduce.job.reduces=11")
                        .succeeded()
                        .err())
                .isEmpty();
    }
}
