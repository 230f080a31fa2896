package io.skewscope.engine.hadoop.order;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.count.KeyCounts;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A random sample of records, drawn from their counts. Each key's random numbers are seeded by its own bytes, so the
 * sample is the same in every run, whatever the order of the input.
 */
final class KeySample {
    /** The sampled keys, in key order. */
    final List<Key> keys;
    /** How often each key was drawn. */
    final long[] draws;

    final long size;

    private KeySample(NavigableMap<Key, Long> drawn) {
        keys = List.copyOf(drawn.keySet());
        draws = drawn.values().stream().mapToLong(Long::longValue).toArray();
        size = Arrays.stream(draws).sum();
    }

    /** Draws each record with the given probability, except the records of the keys in {@code leftOut}. */
    static KeySample of(KeyCounts counts, double chance, Set<Key> leftOut) {
        NavigableMap<Key, Long> drawn = new ConcurrentSkipListMap<>();
        counts.fold(() -> (KeyVisitor) (key, records, valueBytes) -> {
            long hits = chance >= 1 ? records : binomial(records, chance, key.fingerprint());
            if (hits > 0 && !leftOut.contains(key)) {
                drawn.put(key.copy(), hits);
            }
        });
        return new KeySample(drawn);
    }

    /**
     * Draws a binomial count by jumping from one success to the next, so the time is proportional to the sample's size.
     */
    private static long binomial(long trials, double chance, long seed) {
        // The first draw rejects nearly every key, and the JIT need not allocate a generator that is used only here.
        if (new SplittableRandom(seed).nextDouble() > trials * chance) {
            return 0;
        }
        SplittableRandom random = new SplittableRandom(seed);
        double roll = random.nextDouble();
        long hits = 0;
        for (double trial = 0; ; hits++, roll = random.nextDouble()) {
            trial += 1 + Math.floor(Math.log1p(-roll) / Math.log1p(-chance));
            if (trial > trials) {
                return hits;
            }
        }
    }
}
