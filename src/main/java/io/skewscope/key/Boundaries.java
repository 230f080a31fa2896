package io.skewscope.key;

import io.skewscope.key.bytes.Prefixes;
import java.util.Arrays;
import java.util.List;

/** Sorted keys that cut all keys into ranges. A key's first 15 bytes are nearly always enough to find its range. */
public final class Boundaries {
    private static final int HIGH_BYTES = 7;

    private final List<Key> keys;

    /**
     * The first seven bytes of each key, few enough that subtraction can't overflow. The array is padded to a power of
     * two with {@code Long.MAX_VALUE}.
     */
    private final long[] highs;

    private final long[] lows;

    public Boundaries(List<Key> sorted) {
        keys = sorted;
        highs = new long[2 * Integer.highestOneBit(sorted.size() | 1)];
        Arrays.setAll(highs, at -> at < sorted.size() ? high(sorted.get(at)) : Long.MAX_VALUE);
        lows = sorted.stream().mapToLong(Boundaries::low).toArray();
    }

    public List<Key> keys() {
        return keys;
    }

    /** Returns the key's range, which is the number of boundaries at or before it. */
    public int rangeOf(Key key) {
        long high = high(key);
        int range = below(high);
        if (highs[range] != high) {
            return range;
        }
        long low = low(key);
        for (int end = lows.length; range < end; ) {
            int middle = (range + end) >>> 1;
            if (highs[middle] == high
                    && (lows[middle] != low
                            ? lows[middle] < low
                            : keys.get(middle).compareTo(key) <= 0)) {
                range = middle + 1;
            } else {
                end = middle;
            }
        }
        return range;
    }

    /** Counts the entries below the value. The search has no branches, since half would be mispredicted. */
    private int below(long high) {
        long[] sorted = highs;
        int less = 0;
        for (int step = sorted.length >>> 1; step > 0; step >>>= 1) {
            less += step & (int) ((sorted[(less + step - 1) & (sorted.length - 1)] - high) >> 63);
        }
        return less;
    }

    private static long high(Key key) {
        return (Prefixes.of(key.array(), key.offset(), key.length()) ^ Long.MIN_VALUE) >>> Byte.SIZE;
    }

    private static long low(Key key) {
        return Prefixes.of(key.array(), key.offset() + HIGH_BYTES, key.length() - HIGH_BYTES);
    }
}
