package io.skewscope.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recorder's counts, held to exact ones. */
class KeySketchTest {
    private static final int PARTITIONS = 200;
    private static final int MAPS = 4;
    private static final int ROWS = 250_000;

    /** A row's key, by its map and its place there. Negative keys are the heavy ones, and the others come once. */
    private static final Map<String, LongBinaryOperator> ORDERS = Map.of(
            "mixed",
                    (map, row) ->
                            KeySketch.mix(map * ROWS + row + 1) % 400 == 0 ? -1 : row % 5 == 0 ? -2 : map * ROWS + row,
            "last", (map, row) -> map == MAPS - 1 && row >= ROWS - 2600 ? -1 : map * ROWS + row,
            "first", (map, row) -> row < 650 ? -1 : map * ROWS + row,
            "among many that recur", (map, row) -> row % 399 == 0 ? -1 : row % 40_000);

    @ParameterizedTest
    @ValueSource(strings = {"mixed", "last", "first", "among many that recur"})
    void aKeyThatCanCauseSkewIsNamedAndCountedToTwoPercent(String order) {
        Map<Long, Long> exact = new HashMap<>();
        ShuffleCounts all = new ShuffleCounts(PARTITIONS);
        for (int map = 0; map < MAPS; map++) {
            ShuffleCounts counts = new ShuffleCounts(PARTITIONS);
            for (int row = 0; row < ROWS; row++) {
                long key = ORDERS.get(order).applyAsLong(map, row);
                exact.merge(key, 1L, Long::sum);
                int entry = counts.add(KeySketch.mix(key + 7), (int) key, 40);
                if (counts.needsName(entry)) {
                    counts.name(entry, new String[] {Long.toString(key)});
                }
            }
            all.addAll(SerializationUtils.roundtrip(counts.ofMap(map, 0)));
        }
        KeySketch keys = all.keys;
        List<Long> named = new ArrayList<>();
        for (int entry = 0; entry < keys.size(); entry++) {
            long real = exact.get((long) keys.hash(entry));
            assertThat(real).isBetween(keys.records(entry), keys.records(entry) + keys.mostMissed(entry));
            if (keys.hash(entry) < 0) {
                assertThat(keys.records(entry)).isCloseTo(real, withinPercentage(2));
                named.add(Long.valueOf(keys.name(entry)[0]));
            }
        }
        assertThat(named)
                .containsExactlyInAnyOrderElementsOf(
                        exact.keySet().stream().filter(key -> key < 0).toList());
        assertThat(Arrays.stream(all.records).sum()).isEqualTo(MAPS * ROWS);
        assertThat(all.distinctKeys()).isCloseTo(exact.size(), withinPercentage(7));
    }

    @Test
    void oneHugeRecordIsKeptAndNamed() {
        ShuffleCounts counts = new ShuffleCounts(PARTITIONS);
        for (int row = 0; row < ROWS; row++) {
            int entry = counts.add(KeySketch.mix(row + 7), row, row == 5000 ? 5_000_000 : 40);
            if (counts.needsName(entry)) {
                counts.name(entry, new String[] {"k" + row});
            }
        }
        KeySketch keys = counts.ofMap(0, 0).keys;
        assertThat(IntStream.range(0, keys.size()).mapToObj(keys::name).filter(Objects::nonNull))
                .containsExactly(new String[] {"k5000"});
    }

    @Test
    void onlyKnownReleasesOfSparkAreRecorded() {
        assertThat(Stream.of("3.4.4", "3.5.5-amzn-0", "4.1.2", "5.0.0").filter(KeyRecorder::knows))
                .containsExactly("3.5.5-amzn-0", "4.1.2");
    }
}
