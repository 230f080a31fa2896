package io.skewscope.advice.check;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.UserCode;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Tries the partitioner on reducer counts near the job's and on keys that the data lacks. A failure there is only a
 * warning, since the job as given is not affected.
 */
public final class Probes {
    /** Unusual text keys. The last two hash to {@code Integer.MIN_VALUE}, as a String and as a Text respectively. */
    private static final List<String> TEXTS =
            List.of("", " ", "Zürich", "研发", "😀", "polygenelubricants", "ocjDWEQRAC");

    private static final List<String> NUMBERS = List.of(
            "0", "-1", "-7", "2147483647", "-2147483648", "9223372036854775807", "-9223372036854775808", "-0.0", "NaN");

    private Probes() {}

    /** Passes on each warning as it is found, since a later probe may hang. */
    public static void run(ShuffleSpec spec, TestKeys testKeys, Consumer<Warning> warnings) {
        int reducers = testKeys.reducers();
        List<Key> unusualKeys = unusualKeys(spec.format()).stream()
                .filter(key -> !testKeys.keys().contains(key))
                .toList();
        Set<PartitionFailure.Kind> said = EnumSet.noneOf(PartitionFailure.Kind.class);
        IntStream nearby = IntStream.of(reducers - 1, reducers + 1, 2, 2 * reducers)
                .filter(count ->
                        count > 1 && count != reducers && spec.partitioners().allows(count));
        int[] counts =
                IntStream.concat(IntStream.of(reducers), nearby).distinct().toArray();
        for (int count : counts) {
            for (PartitionFailure failure : failures(spec, count, testKeys.keys(), testKeys)) {
                if (said.add(failure.kind()) && count != reducers) {
                    warnings.accept(failure.warning("With " + count + " reducers instead"));
                }
            }
        }
        // Math.abs(Integer.MIN_VALUE) is negative, but its remainder by a power of two is 0, so other counts are tried
        // too.
        for (int count : counts) {
            for (PartitionFailure failure : failures(spec, count, unusualKeys, testKeys)) {
                if (said.add(failure.kind())) {
                    warnings.accept(failure.warning("On a key that the data lacks"
                            + (count == reducers ? "" : ", with " + count + " reducers")));
                }
            }
        }
    }

    private static List<PartitionFailure> failures(ShuffleSpec spec, int count, List<Key> keys, TestKeys testKeys) {
        List<PartitionFailure> failures = new ArrayList<>();
        try {
            Partitioner partitioner = spec.partitioners()
                    .userCode()
                    .filter(user -> count > 1 && !testKeys.values().isEmpty())
                    .map(user -> withValue(
                            user.newInstanceInOtherTask(count),
                            testKeys.values().get(0)))
                    .orElseGet(() -> spec.partitioners().forCount(count));
            for (Key key : keys) {
                try {
                    partitioner.partition(key);
                } catch (PartitionFailure e) {
                    failures.add(e);
                }
            }
        } catch (PartitionFailure e) {
            failures.add(e);
        }
        return failures;
    }

    private static Partitioner withValue(UserCode.Instance caller, Key value) {
        return key -> caller.partition(key, value);
    }

    /** Returns keys that put each unusual value in every column that can hold it. */
    private static List<Key> unusualKeys(KeyFormat format) {
        List<Key> keys = new ArrayList<>();
        for (int at = 0; format.canBeSpelled() && at < Math.max(TEXTS.size(), NUMBERS.size()); at++) {
            Key text = Key.of(TEXTS.get(at % TEXTS.size()));
            Key number = Key.of(NUMBERS.get(at % NUMBERS.size()));
            keys.add(format.fromRawBytes(Cells.pack(format.types().stream()
                    .map(type -> type.isText()
                            ? text
                            : type.accepts(number.array(), 0, number.length()) ? number : Key.of("0"))
                    .toList())));
        }
        return keys;
    }
}
