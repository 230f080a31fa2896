package io.skewscope.advice.check;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A sample of the data's keys and values, for the tests that go beyond one pass at one reducer count.
 *
 * @param values empty if the input has only counts
 */
public record TestKeys(int reducers, List<Key> keys, List<Key> values) {
    private static final int HEAVIEST = 200;
    private static final int SAMPLED = 2000;

    /** Picks the heaviest keys, and a sample of the others that is the same in every run. */
    public static TestKeys of(int reducers, KeyCounts counts, List<Key> values) {
        Set<Key> keys = Collections.synchronizedSet(new TreeSet<>());
        KeySummary.byRecords(Workload.recordsOf(counts), HEAVIEST).heaviest().forEach(key -> keys.add(key.key()));
        long oneIn = Math.max(1, counts.distinctKeys() / SAMPLED);
        counts.fold(() -> (KeyVisitor) (key, records, valueBytes) -> {
            if (key.fingerprint() % oneIn == 0) {
                keys.add(key.copy());
            }
        });
        return new TestKeys(reducers, List.copyOf(keys), values);
    }

    public TestKeys without(Set<Key> excluded) {
        return new TestKeys(
                reducers, keys.stream().filter(key -> !excluded.contains(key)).toList(), values);
    }
}
