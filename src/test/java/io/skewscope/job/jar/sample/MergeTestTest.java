package io.skewscope.job.jar.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.job.proof.RowText;
import io.skewscope.key.Key;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergeTestTest extends InFolder {
    /** Returns what the test finds of a reducer of numbers, given so many records of one key, and of each of nine others. */
    private Boolean merges(int hot, int each, ToLongFunction<LongStream> reducer) throws Exception {
        RecordLogs logs = new RecordLogs(folder, List.of(0));
        Random random = new Random(1);
        try (RecordLog log = logs.of(0)) {
            for (int at = 0; at < hot + 9 * each; at++) {
                byte[] record = ((at < hot ? 0 : 1 + at % 9) + "" + (1 + random.nextInt(1000))).getBytes(UTF_8);
                log.add(record, 1, record.length - 1);
            }
        }
        return MergeTest.passes(new GroupSample(logs, Key::compareTo, Key::equals), new MergeTest.Reducer() {
            @Override
            public Optional<List<Shuffled>> reduce(List<List<Shuffled>> groups) {
                return Optional.of(groups.stream()
                        .flatMap(group -> {
                            long result = reducer.applyAsLong(group.stream()
                                    .mapToLong(record ->
                                            Long.parseLong(record.value().toString())));
                            return result < 0
                                    ? Stream.empty()
                                    : Stream.of(new Shuffled(group.get(0).key(), Key.of(Long.toString(result))));
                        })
                        .toList());
            }

            @Override
            public String spell(Shuffled record) {
                return new RowText().exact(record.key() + " " + record.value()).spelled();
            }
        });
    }

    @Test
    void aSumMerges() throws Exception {
        assertThat(merges(500, 40, LongStream::sum)).isTrue();
    }

    @Test
    void aMaximumMerges() throws Exception {
        assertThat(merges(500, 40, values -> values.max().orElseThrow())).isTrue();
    }

    @Test
    void aCountDoesNot() throws Exception {
        assertThat(merges(500, 40, LongStream::count)).isFalse();
    }

    @Test
    void aMeanDoesNot() throws Exception {
        assertThat(merges(500, 40, values -> (long) values.average().orElseThrow()))
                .isFalse();
    }

    @Test
    void aSumThatDropsTotalsAboveACapDoesNot() throws Exception {
        assertThat(merges(
                        500,
                        40,
                        values -> LongStream.of(values.sum())
                                .filter(sum -> sum < 100_000_000)
                                .findFirst()
                                .orElse(-1)))
                .isFalse();
    }

    @Test
    void groupsTooSmallToSplitTellNothing() throws Exception {
        assertThat(merges(2, 1, LongStream::sum)).isNull();
    }
}
