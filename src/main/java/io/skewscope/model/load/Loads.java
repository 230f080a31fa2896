package io.skewscope.model.load;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** What each partition receives, with the keys that weigh most. */
public final class Loads {
    private static final int LONG_KEY_BYTES = 1024;
    /** Once the long keys kept exceed this many bytes, a partition's heaviest key is not kept by name. */
    private static final long MOST_LONG_KEY_BYTES = 8 << 20;

    private static final Key UNKEPT = Key.of(new byte[0]);
    private final KeyCost cost;
    private final LoadUnit unit;
    private final double scale;
    private final Workload.Buckets buckets;
    private final double[] records;
    private final double[] bytes;
    private final long[] keys;
    /** For each partition, the sum of the squared loads of the sample's rows. */
    private final double[] squares;

    private final @Nullable KeyLoad[] heaviestOn;
    private final HeaviestKeys heaviest;

    private Key lastKept = Key.EMPTY;
    private long longKeyBytes;

    /**
     * For each partition, what its keys cost beyond their records or bytes. It is empty until a key has such a cost.
     */
    private double[] extraLoad = new double[0];

    /** This array and {@code outputRows} are empty unless the stage is a join. */
    private final double[] otherRecords;

    private final double[] outputRows;

    /** The records of each partition's largest group. It is empty unless the reducer's use of memory is known. */
    private final double[] largestGroup;

    private Loads(int reducers, KeyCost cost, Workload workload, int keysKept) {
        this.cost = cost;
        unit = cost.unit();
        scale = workload.shuffle().scale();
        buckets = workload.buckets();
        squares = new double[workload.shuffle().isSample() ? reducers : 0];
        records = new double[reducers];
        bytes = new double[reducers];
        keys = new long[keysKept == 0 ? 0 : reducers];
        heaviestOn = new KeyLoad[keys.length];
        heaviest = new HeaviestKeys(cost, keysKept);
        otherRecords = new double[workload.isJoined() ? reducers : 0];
        outputRows = new double[otherRecords.length];
        largestGroup = new double[cost.heap() == null ? 0 : reducers];
    }

    /** Places every key of the workload. If {@code keysKept} is 0, the result has only the loads. */
    public static Loads of(Workload workload, int reducers, Placement placement, KeyCost cost, int keysKept) {
        record Visitor(Placement placement, Loads loads) implements LoadVisitor {
            @Override
            public void visit(Key key, double records, double bytes, @Nullable JoinLoad joined) {
                placement.place(key, records, bytes, joined, loads);
            }
        }
        return workload.fold(() -> new Visitor(placement, new Loads(reducers, cost, workload, keysKept))).stream()
                .map(Visitor::loads)
                .reduce(Loads::absorb)
                .orElseThrow();
    }

    /** Sums the workload's records in the partitions that a user's partitioner really sent them to. */
    public static Loads ofPlaced(Workload workload, PlacedCounts placed, int reducers, KeyCost cost, int keysKept) {
        record Visitor(Workload workload, Loads loads) implements PlacedCounts.Visitor {
            @Override
            public void visit(Key key, int partition, long counted, long valueBytes) {
                loads.add(
                        partition,
                        key,
                        workload.shuffle().records(counted),
                        workload.shuffledBytes(key, counted, valueBytes),
                        null);
            }
        }
        return placed.fold(() -> new Visitor(workload, new Loads(reducers, cost, workload, keysKept))).stream()
                .map(Visitor::loads)
                .reduce(Loads::absorb)
                .orElseThrow();
    }

    /** Wraps record counts that were already summed by partition. The result has no bytes or keys. */
    public static Loads ofRecords(Workload workload, double[] records) {
        Loads loads = new Loads(records.length, LoadUnit.RECORDS, workload, 0);
        System.arraycopy(records, 0, loads.records, 0, records.length);
        return loads;
    }

    public void add(int partition, Key key, double keyRecords, double keyBytes, @Nullable JoinLoad joined) {
        records[partition] += keyRecords;
        bytes[partition] += keyBytes;

        double load = cost.of(keyRecords, keyBytes, joined);
        addExtraLoad(partition, load - unit.of(keyRecords, keyBytes));
        if (squares.length > 0) {
            double judged = cost.judged().of(keyRecords, keyBytes, joined);
            squares[partition] += judged * judged / Math.max(1, keyRecords / scale);
        }
        if (largestGroup.length > 0) {
            largestGroup[partition] = Math.max(largestGroup[partition], keyRecords);
        }
        if (joined != null) {
            otherRecords[partition] += joined.otherRecords();
            outputRows[partition] += joined.outputRows();
        }
        if (keys.length > 0) {
            addKey(partition, key, keyRecords, keyBytes, joined);
        }
    }

    private void addExtraLoad(int partition, double load) {
        if (load != 0) {
            extraLoad = extraLoad.length == 0 ? new double[records.length] : extraLoad;
            extraLoad[partition] += load;
        }
    }

    private static double at(double[] perhapsEmpty, int partition) {
        return perhapsEmpty.length == 0 ? 0 : perhapsEmpty[partition];
    }

    private void addKey(int partition, Key key, double keyRecords, double keyBytes, @Nullable JoinLoad joined) {
        long bucketed = buckets.keysIn().applyAsLong(key);
        keys[partition] += Math.max(1, bucketed);
        if (bucketed == 0) {
            offer(partition, key, keyRecords, keyBytes, joined);
            heaviest.offer(key, partition, keyRecords, keyBytes, joined);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An empty key is a valid key, so UNKEPT is told by identity.
    private void offer(int partition, Key key, double keyRecords, double keyBytes, @Nullable JoinLoad joined) {
        KeyLoad holder = heaviestOn[partition];
        if (holder == null || HeaviestKeys.beats(cost.of(keyRecords, keyBytes, joined), key, partition, holder, cost)) {
            if (!key.equals(lastKept) && key.length() > LONG_KEY_BYTES) {
                longKeyBytes += key.length()
                        - (holder == null || holder.key().length() <= LONG_KEY_BYTES
                                ? 0
                                : holder.key().length());
                if (longKeyBytes > MOST_LONG_KEY_BYTES) {
                    longKeyBytes -= key.length();
                    heaviestOn[partition] = new KeyLoad(UNKEPT, partition, keyRecords, keyBytes, joined);
                    return;
                }
            }
            // Reuse the last copy, so that a key split a million ways is not copied for each piece.
            lastKept = key == UNKEPT ? key : key.equals(lastKept) && lastKept != UNKEPT ? lastKept : key.copy();
            heaviestOn[partition] = new KeyLoad(lastKept, partition, keyRecords, keyBytes, joined);
        }
    }

    private Loads absorb(Loads other) {
        for (int partition = 0; partition < records.length; partition++) {
            records[partition] += other.records[partition];
            bytes[partition] += other.bytes[partition];

            if (squares.length > 0) {
                squares[partition] += other.squares[partition];
            }
            addExtraLoad(partition, at(other.extraLoad, partition));
            if (largestGroup.length > 0) {
                largestGroup[partition] = Math.max(largestGroup[partition], other.largestGroup[partition]);
            }
            if (outputRows.length > 0) {
                otherRecords[partition] += other.otherRecords[partition];
                outputRows[partition] += other.outputRows[partition];
            }
        }
        for (int partition = 0; partition < keys.length; partition++) {
            keys[partition] += other.keys[partition];
            KeyLoad holder = other.heaviestOn[partition];
            if (holder != null) {
                offer(partition, holder.key(), holder.records(), holder.bytes(), holder.joined());
            }
        }
        heaviest.addAll(other.heaviest);
        return this;
    }

    /** Returns the cost by which these loads are judged. */
    public KeyCost cost() {
        return cost.judged();
    }

    /** Returns the unit of the cost by which these loads are scheduled. */
    public LoadUnit workUnit() {
        return unit;
    }

    public @Nullable HeapUse heap() {
        return cost.heap();
    }

    /** Returns the kept keys, the heaviest first. */
    public List<KeyLoad> heaviestKeys() {
        return heaviest.toList();
    }

    public double recordsOn(int partition) {
        return records[partition];
    }

    public long keysOn(int partition) {
        return keys[partition];
    }

    /**
     * Returns Kish's effective sample size: the number of equal rows that would say as much about the partition's load
     * as its sampled rows do. It is near 1 if one row, through its bytes or by escaping a combiner, makes most of the
     * load.
     */
    public double effectiveRowsOn(int partition) {
        LoadUnit judged = cost.judged().unit();
        double load = judged.of(records[partition], bytes[partition]) + (judged == unit ? at(extraLoad, partition) : 0);
        return load * load / squares[partition];
    }

    @SuppressWarnings("ReferenceEquality")
    public Optional<KeyLoad> heaviestOn(int partition) {
        return Optional.ofNullable(heaviestOn[partition])
                .flatMap(key -> key.key() != UNKEPT
                        ? Optional.of(key)
                        : heaviest.toList().stream()
                                .filter(kept -> kept.partition() == partition)
                                .findFirst());
    }

    /**
     * Returns each partition's metrics. Scaled records are rounded so that they still add up: 2.5 and 2.5 become 3 and
     * 2.
     *
     * @param emptyBytes the bytes of a partition without records, or null where bytes are unknown
     */
    public List<TaskMetrics> counters(@Nullable Double emptyBytes) {
        if (emptyBytes != null && Arrays.stream(bytes).sum() + emptyBytes * bytes.length > Long.MAX_VALUE / 2.0) {
            throw new UserException(
                    "The shuffle would pass the limit of 4 EB. Check %s and the values' size.", Setting.SCALE);
        }
        double largest = DoubleStream.concat(Arrays.stream(outputRows), Arrays.stream(extraLoad))
                .max()
                .orElse(0);
        if (largest > Long.MAX_VALUE / 2.0 && unit != LoadUnit.SECONDS) {
            throw new UserException("A partition of this join would give about "
                    + Figures.decimal(Arrays.stream(outputRows).max().orElse(largest) / 1e18, 1)
                    + " x 10^18 rows, which is too many to count. Check that both sides name the right key.");
        }
        long[] whole = new long[records.length];
        double exact = 0;
        long given = 0;
        for (int partition = 0; partition < records.length; partition++) {
            exact += records[partition];
            whole[partition] = Math.round(exact) - given;
            given += whole[partition];
        }
        // Each remedy keeps one such list, so it captures only the arrays that it needs, and not this object.
        long[] keyCounts = keys;
        double[] sizes = emptyBytes == null || (keys.length == 0 && unit == LoadUnit.RECORDS) ? null : bytes;
        double[] others = otherRecords;
        double[] rows = outputRows;
        double[] extra = extraLoad;
        LoadUnit extraUnit = unit;
        double[] groups = largestGroup;
        HeapUse heap = cost.heap();
        return LazyLists.list(
                whole.length,
                partition -> new TaskMetrics(
                        whole[partition],
                        keyCounts.length == 0 ? null : keyCounts[partition],
                        sizes == null || emptyBytes == null ? null : Math.round(sizes[partition] + emptyBytes),
                        null,
                        others.length == 0 ? null : Math.round(others[partition]),
                        rows.length == 0 ? null : Math.round(rows[partition]),
                        new TaskMetrics.ExtraLoad(extraUnit, Math.round(at(extra, partition))),
                        heap == null ? null : heap.bytesFor(groups[partition])));
    }
}
