package io.skewscope.key.count;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewscope.InFolder;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyCounterTest extends InFolder {
    /** A budget below 1 MB makes shards spill, split again and reuse pages; the other holds everything, and for up to 130,000 keys in one table. */
    @ParameterizedTest
    @CsvSource({
        "1, 200000, 300000, 400000",
        "2, 1000000000, 300000, 400000",
        "3, 200000, 3000, 600000",
        "4, 1000000000, 1, 10",
        "5, 900000, 300000, 400000",
        "6, 1000000000, 120000, 250000"
    })
    void countsAsAMapDoes(long seed, long budget, int pool, int rows) throws IOException {
        // The spill file is unlinked as soon as it is made, and shows only in the folder's time.
        Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
        SplittableRandom random = new SplittableRandom(seed);
        Map<Key, List<Long>> expected = new TreeMap<>();
        try (BlockStore store = new BlockStore(folder, budget)) {
            KeyCounter counter = new KeyCounter(store);
            List<Tally> tallies = List.of(counter.newTally(), counter.newTally());
            for (int row = 0; row < rows; row++) {
                Key key = key(random.nextInt(pool));
                long records = random.nextInt(50) == 0 ? random.nextLong(1L << 40) : 1;
                tallies.get(row % 2).add(key, records, 3 * records);
                expected.merge(
                        key,
                        List.of(records, 3 * records),
                        (a, b) -> List.of(a.get(0) + b.get(0), a.get(1) + b.get(1)));
            }
            KeyCounts counts = counter.finish();
            assertThat(counts.distinctKeys()).isEqualTo(expected.size());
            assertThat(counts.records())
                    .isEqualTo(expected.values().stream()
                            .mapToLong(sums -> sums.get(0))
                            .sum());
            assertThat(Files.getLastModifiedTime(folder).toMillis() > 0).isEqualTo(budget < 1_000_000);
            for (int traversal = 0; traversal < 2; traversal++) {
                List<Map.Entry<Key, List<Long>>> found = new ArrayList<>();
                counts.forEachInOrder(
                        (key, records, bytes) -> found.add(Map.entry(key.copy(), List.of(records, bytes))));
                assertThat(found).isEqualTo(List.copyOf(expected.entrySet()));
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    /** Long keys and a small budget fall back on a merge; the others are dealt into ranges. */
    @ParameterizedTest
    @CsvSource({"1, 1000000000, 0", "2, 1000000000, 9", "3, 1000000000, 1100", "4, 200000, 3", "5, 1000000000, 9000"})
    void stretchesComeInTheOrderOfTheirBytes(long seed, long budget, int sharedBytes) throws IOException {
        record Stretch(List<String> lines) implements KeyVisitor {
            @Override
            public void visit(Key key, long records, long valueBytes) {
                lines.add(key.fingerprint() + " " + records + " " + valueBytes);
            }
        }
        SplittableRandom random = new SplittableRandom(seed);
        byte[] letters = {0, 1, 'a', 'b', 127, -128, -1};
        Map<Key, Long> expected = new TreeMap<>();
        try (BlockStore store = new BlockStore(folder, budget)) {
            KeyCounter counter = new KeyCounter(store);
            Tally tally = counter.newTally();
            for (int row = 0; row < 3_000_000 / (sharedBytes + 12); row++) {
                byte[] bytes = new byte[sharedBytes + random.nextInt(20)];
                for (int at = sharedBytes; at < bytes.length; at++) {
                    bytes[at] = letters[random.nextInt(letters.length)];
                }
                tally.add(Key.of(bytes), 1, 2);
                expected.merge(Key.of(bytes), 1L, Long::sum);
            }
            List<String> found = new ArrayList<>();
            counter.finish().sorted().forEachRun(() -> new Stretch(new ArrayList<>()), stretch -> {
                found.addAll(stretch.lines);
                stretch.lines.clear();
            });
            Stretch plain = new Stretch(new ArrayList<>());
            expected.forEach((key, records) -> plain.visit(key, records, 2 * records));
            assertThat(found).isEqualTo(plain.lines);
        }
    }

    /** Of every length around the inline limit, half with zero bytes at the end, and now and then longer than a block. */
    private static Key key(int number) {
        byte[] digits = Integer.toString(number / 20, 36).getBytes(UTF_8);
        byte[] bytes = Arrays.copyOf(digits, digits.length + (number % 50_000 == 19 ? 40_000 : number % 20));
        Arrays.fill(bytes, digits.length, bytes.length, (byte) (number / 20 % 2 * '~'));
        return number == 0 ? Key.EMPTY : Key.of(bytes);
    }

    @Test
    void rekeyingAddsUpTheKeysThatMeet() {
        try (BlockStore store = new BlockStore(folder)) {
            KeyCounter counter = new KeyCounter(store);
            Tally tally = counter.newTally();
            Stream.of("007", "7", "+7", "8").forEach(spelling -> tally.add(Key.of(spelling), 2, 5));
            Map<Long, Long> found = new HashMap<>();
            counter.finish()
                    .rekeyed(WritableType.INT::parse)
                    .forEach((key, records, bytes) -> found.put(Numbers.asLong(key), records));
            assertThat(found).isEqualTo(Map.of(7L, 6L, 8L, 2L));
        }
    }

    @Test
    void aFolderThatCannotTakeTheSpillIsNamed() {
        try (BlockStore store = new BlockStore(folder.resolve("gone"), 1)) {
            KeyCounter counter = new KeyCounter(store);
            counter.newTally().add(Key.of("a"), 1, 1);
            assertThatThrownBy(counter::finish)
                    .isInstanceOf(UserException.class)
                    .hasMessageContainingAll("gone", Setting.TEMP_DIR.name());
        }
    }
}
