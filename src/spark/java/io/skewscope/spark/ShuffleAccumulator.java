package io.skewscope.spark;

import java.util.BitSet;
import org.apache.spark.SparkContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Carries each map's counts to the driver, and adds them up there. When every map has reported, the sum goes to the
 * event log. It has no name, so Spark keeps it out of its own events.
 */
final class ShuffleAccumulator extends AccumulatorV2<ShuffleCounts, Boolean> {
    private static final long serialVersionUID = 1;

    /** A task's counts. They are set once, when they are whole, since a heartbeat may send them at any time. */
    private volatile @Nullable ShuffleCounts ofMap;

    private final transient @Nullable Sum sum;

    private ShuffleAccumulator() {
        sum = null;
    }

    ShuffleAccumulator(ShuffleKeys keys, int maps, SparkContext spark) {
        sum = new Sum(keys, maps, spark);
    }

    private static final class Sum {
        private final ShuffleKeys keys;
        private final int maps;
        private final SparkContext spark;
        private final BitSet reported = new BitSet();
        private @Nullable ShuffleCounts counts;

        Sum(ShuffleKeys keys, int maps, SparkContext spark) {
            this.keys = keys;
            this.maps = maps;
            this.spark = spark;
        }

        /** A map that is retried, or that has a speculative twin, reports more than once. */
        synchronized void add(ShuffleCounts ofMap) {
            if (!reported.get(ofMap.map)) {
                reported.set(ofMap.map);
                ShuffleCounts all = counts == null ? new ShuffleCounts(keys.partitions) : counts;
                all.addAll(ofMap);
                counts = reported.cardinality() < maps ? all : null;
                if (counts == null) {
                    spark.listenerBus().post(RecordedKeys.of(ofMap.stage, keys, all));
                }
            }
        }
    }

    @Override
    public void add(ShuffleCounts counts) {
        ofMap = counts;
    }

    @Override
    public void merge(AccumulatorV2<ShuffleCounts, Boolean> other) {
        ShuffleCounts counts = ((ShuffleAccumulator) other).ofMap;
        Sum onDriver = sum;
        if (counts != null && onDriver != null) {
            OffSwitch.attempt(() -> onDriver.add(counts));
        }
    }

    @Override
    public boolean isZero() {
        return ofMap == null;
    }

    @Override
    public ShuffleAccumulator copy() {
        ShuffleAccumulator copy = new ShuffleAccumulator();
        copy.ofMap = ofMap;
        return copy;
    }

    @Override
    public void reset() {
        ofMap = null;
    }

    /** Spark may keep or show this value, so it holds no key. */
    @Override
    public Boolean value() {
        return !isZero();
    }
}
