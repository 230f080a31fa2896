package io.skewscope.spark;

import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Counts the keys of one map task as its rows go by, and hands the counts to the driver when they end. */
final class MapRecorder implements Function2<Integer, Iterator<InternalRow>, Iterator<InternalRow>> {
    private static final long serialVersionUID = 1;

    private final ShuffleKeys keys;
    private final ShuffleAccumulator toTheDriver;

    MapRecorder(ShuffleKeys keys, ShuffleAccumulator toTheDriver) {
        this.keys = keys;
        this.toTheDriver = toTheDriver;
    }

    @Override
    public Iterator<InternalRow> call(Integer map, Iterator<InternalRow> rows) {
        Counting counting = new Counting(map, rows);
        OffSwitch.attempt(counting::start);
        return counting;
    }

    private final class Counting implements Iterator<InternalRow> {
        private final int map;
        private final Iterator<InternalRow> rows;
        private final int width = keys.width();
        private final ShuffleCounts counts = new ShuffleCounts(keys.partitions);

        /** Null once the counts are handed over, or after a fault. */
        private @Nullable UnsafeProjection keyOf;

        /** If the user's own key failed, as by a cast, Spark fails on the same row. So a fault is ours only if the map goes on. */
        private @Nullable Throwable fault;

        Counting(int map, Iterator<InternalRow> rows) {
            this.map = map;
            this.rows = rows;
        }

        void start() {
            UnsafeProjection projection = keys.projection();
            projection.initialize(map);
            keyOf = projection;
        }

        @Override
        public boolean hasNext() {
            boolean hasMore = rows.hasNext();
            if (!hasMore && fault != null) {
                OffSwitch.trip(fault);
            }
            if (!hasMore && keyOf != null) {
                keyOf = null;
                OffSwitch.attempt(() ->
                        toTheDriver.add(counts.ofMap(map, TaskContext.get().stageId())));
            }
            return hasMore;
        }

        @Override
        public InternalRow next() {
            InternalRow row = rows.next();
            try {
                if (keyOf != null) {
                    count(keyOf.apply(row), (UnsafeRow) row);
                }
            } catch (Exception | LinkageError | AssertionError e) {
                keyOf = null;
                fault = e;
            }
            return row;
        }

        private void count(UnsafeRow key, UnsafeRow row) {
            // The shuffle writes each row after its length.
            int entry = counts.add(fingerprint(key), key.getInt(width), Integer.BYTES + row.getSizeInBytes());
            if (counts.needsName(entry)) {
                counts.name(entry, keys.spell(key));
            }
        }
    }

    /** Hashes a row's words to 64 bits. Spark's own hash has only 32, and passes over nulls. */
    private static long fingerprint(UnsafeRow key) {
        long hash = 0;
        for (int at = 0; at < key.getSizeInBytes(); at += Long.BYTES) {
            hash = (Long.rotateLeft(hash, 29) ^ Platform.getLong(key.getBaseObject(), key.getBaseOffset() + at))
                    * 0x9E3779B97F4A7C15L;
        }
        return KeySketch.mix(hash + 1);
    }
}
