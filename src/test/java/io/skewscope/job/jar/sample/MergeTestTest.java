package io.skewscope.job.jar.sample;

import static io.skewscope.engine.remedy.Operation.Merging.BY_A_SUM;
import static io.skewscope.engine.remedy.Operation.Merging.BY_THE_REDUCER;
import static io.skewscope.engine.remedy.Operation.Merging.DROPPING_REPEATS;
import static io.skewscope.engine.remedy.Operation.Merging.IMPOSSIBLE;
import static io.skewscope.engine.remedy.Operation.Merging.NOT_NEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewscope.InFolder;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.proof.RowText;
import io.skewscope.key.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MergeTestTest extends InFolder {
    /** A reducer of numbers, which writes any number of them for a key. */
    private record OfNumbers(UnaryOperator<LongStream> function) implements MergeTest.Reducer {
        private List<Shuffled> results(List<List<Shuffled>> groups) {
            return groups.stream()
                    .flatMap(group -> function.apply(group.stream()
                                    .mapToLong(record ->
                                            Long.parseLong(record.value().toString())))
                            .mapToObj(result -> new Shuffled(group.get(0).key(), Key.of(Long.toString(result)))))
                    .toList();
        }

        @Override
        public Optional<List<Shuffled>> reduce(List<List<Shuffled>> groups) {
            return Optional.of(results(groups));
        }

        @Override
        public String spell(Shuffled record) {
            return new RowText().exact(record.key() + " " + record.value()).spelled();
        }

        @Override
        public List<String> written(List<List<Shuffled>> groups) {
            return results(groups).stream().map(this::spell).toList();
        }

        @Override
        public boolean sharesAFile(List<List<Shuffled>> groups) {
            return false;
        }

        @Override
        public Optional<Map<Key, Double>> numbers(List<List<Shuffled>> groups) {
            Map<Key, Double> numbers = new HashMap<>();
            List<Shuffled> results = results(groups);
            results.forEach(result ->
                    numbers.put(result.key(), Double.valueOf(result.value().toString())));
            return Optional.of(numbers).filter(all -> all.size() == results.size());
        }
    }

    /** Tests a reducer on so many records of one key, and of each of nine others, with numbers up to {@code most}. */
    private Operation.Sampled found(int hot, int each, int most, UnaryOperator<LongStream> reducer) throws Exception {
        RecordLogs logs = new RecordLogs(folder, List.of(0));
        Random random = new Random(1);
        try (RecordLog log = logs.of(0)) {
            for (int at = 0; at < hot + 9 * each; at++) {
                byte[] record = ((at < hot ? 0 : 1 + at % 9) + "" + (1 + random.nextInt(most))).getBytes(UTF_8);
                log.add(record, 1, record.length - 1);
            }
        }
        return MergeTest.of(new GroupSample(logs, Key::compareTo, Key::equals), new OfNumbers(reducer), Map.of());
    }

    private static Arguments reducer(
            String name, Operation.Merging merging, int most, UnaryOperator<LongStream> function) {
        return Arguments.of(Named.of(name, function), most, merging);
    }

    static Stream<Arguments> reducers() {
        int unique = 1_000_000_000;
        return Stream.of(
                reducer("a sum", BY_THE_REDUCER, 1000, values -> LongStream.of(values.sum())),
                reducer("a maximum", BY_THE_REDUCER, 1000, values -> values.max().stream()),
                reducer("a count", BY_A_SUM, 1000, values -> LongStream.of(values.count())),
                reducer("a copy", NOT_NEEDED, 1000, values -> values),
                reducer("a filter", NOT_NEEDED, 1000, values -> values.filter(value -> value % 2 == 0)),
                reducer(
                        "a count of few distinct values",
                        DROPPING_REPEATS,
                        5,
                        values -> LongStream.of(values.distinct().count())),
                reducer(
                        "a count of distinct values, of which none repeats",
                        IMPOSSIBLE,
                        unique,
                        values -> LongStream.of(values.distinct().count())),
                reducer("distinct values, of which none repeats", IMPOSSIBLE, unique, LongStream::distinct),
                reducer(
                        "a mean",
                        IMPOSSIBLE,
                        1000,
                        values -> LongStream.of((long) values.average().orElseThrow())),
                reducer("a median of few values", IMPOSSIBLE, 5, values -> {
                    long[] all = values.sorted().toArray();
                    return LongStream.of(all[all.length / 2]);
                }),
                reducer(
                        "a sum with a cap",
                        IMPOSSIBLE,
                        1000,
                        values -> LongStream.of(values.sum()).filter(sum -> sum < 100_000_000)),
                reducer(
                        "a count with a cap",
                        IMPOSSIBLE,
                        1000,
                        values -> LongStream.of(values.limit(8000).count())),
                reducer(
                        "a count with a threshold",
                        IMPOSSIBLE,
                        1000,
                        values -> LongStream.of(values.count()).filter(count -> count > 1)),
                reducer("a copy with a limit", IMPOSSIBLE, 1000, values -> values.limit(8000)));
    }

    @ParameterizedTest
    @MethodSource("reducers")
    void whatMergesAReducersPartialResults(UnaryOperator<LongStream> reducer, int most, Operation.Merging merging)
            throws Exception {
        assertThat(found(10_000, 40, most, reducer).merging()).isEqualTo(merging);
    }

    @Test
    void groupsTooSmallToSplitTellNothing() throws Exception {
        assertThat(found(2, 1, 1000, values -> LongStream.of(values.sum()))).isNull();
    }
}
