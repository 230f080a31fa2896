package io.skewscope.spark;

import java.lang.management.ManagementFactory;

/** Weighs the recorder's counts of one task, for the benchmark. */
public final class SketchMemory {
    private static final int WEIGHINGS = 40;

    private SketchMemory() {}

    /** Returns the most heap that the counts were seen to hold, with keys that are all distinct and as long as can be. */
    public static double mostBytes(int keys) {
        long before = held();
        long most = 0;
        ShuffleCounts counts = new ShuffleCounts(2000);
        for (int key = 1; key <= keys; key++) {
            int entry = counts.add(KeySketch.mix(key), key, 120);
            if (counts.needsName(entry)) {
                counts.name(entry, new String[] {"研".repeat(ShuffleKeys.MOST_CHARS)});
            }
            most = key % (keys / WEIGHINGS) == 0 || Integer.bitCount(key) == 1 ? Math.max(most, held() - before) : most;
        }
        return (double) most;
    }

    private static long held() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool ->
                        pool.getType() == java.lang.management.MemoryType.HEAP && pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
