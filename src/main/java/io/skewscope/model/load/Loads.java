package io.skewscope.model.load;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.key.Key;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What each partition receives, with the keys that weigh most. */
public final class Loads {
    private static final int LONG_KEY_BYTES = 1024;
    /** Past this many bytes of long keys, a partition's heaviest is not named. */
    private static final long MOST_LONG_KEY_BYTES = 8 << 20;

    private static final Key UNKEPT = Key.of(new byte[0]);
    private final LoadUnit unit;
    private final double scale;
    private final Workload.Bundles bundles;
    private final double[] records;
    private final double[] bytes;
    private final long[] keys;
    /** The sum of the squared loads of the rows that were read. */
    private final double[] squares;

    private final @Nullable KeyLoad[] heaviestOn;
    private final HeaviestKeys heaviest;

    private Key lastKept = Key.EMPTY;
    private long longKeyBytes;

    private final @Nullable JoinedLoads joined;

    private Loads(int reducers, LoadUnit unit, Workload workload, int keysKept) {
        this.unit = unit;
        scale = workload.shuffle().scale();
        bundles = workload.bundles();
        squares = new double[workload.shuffle().isSample() ? reducers : 0];
        records = new double[reducers];
        bytes = new double[reducers];
        keys = new long[keysKept == 0 ? 0 : reducers];
        heaviestOn = new KeyLoad[keys.length];
        heaviest = new HeaviestKeys(unit, keysKept);
        joined = workload.paired() ? new JoinedLoads(reducers) : null;
    }

    /** With no keys kept, it has the loads alone. */
    public static Loads of(Workload workload, int reducers, Placement placement, LoadUnit unit, int keysKept) {
        record Visitor(Placement placement, Loads loads) implements LoadVisitor {
            @Override
            public void visit(Key key, double records, double bytes, @Nullable Matched matched) {
                placement.place(key, records, bytes, matched, loads);
            }
        }
        return workload.fold(() -> new Visitor(placement, new Loads(reducers, unit, workload, keysKept))).stream()
                .map(Visitor::loads)
                .reduce(Loads::absorb)
                .orElseThrow();
    }

    /** From sums that were made elsewhere. It has the records alone. */
    public static Loads ofRecords(Workload workload, double[] records) {
        Loads loads = new Loads(records.length, LoadUnit.RECORDS, workload, 0);
        System.arraycopy(records, 0, loads.records, 0, records.length);
        return loads;
    }

    public void add(int partition, Key key, double keyRecords, double keyBytes, @Nullable Matched matched) {
        records[partition] += keyRecords;
        bytes[partition] += keyBytes;

        if (squares.length > 0) {
            double load = unit.of(keyRecords, keyBytes, matched);
            squares[partition] += load * load / Math.max(1, keyRecords / scale);
        }
        if (joined != null && matched != null) {
            joined.add(partition, keyRecords, keyBytes, matched);
        }
        if (keys.length > 0) {
            addKey(partition, key, keyRecords, keyBytes, matched);
        }
    }

    private void addKey(int partition, Key key, double keyRecords, double keyBytes, @Nullable Matched matched) {
        long bundled = bundles.keysIn().applyAsLong(key);
        keys[partition] += Math.max(1, bundled);
        if (bundled == 0) {
            offer(partition, key, keyRecords, keyBytes, matched);
            heaviest.offer(key, partition, keyRecords, keyBytes, matched);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An empty key is a key, and only that very one stands for none.
    private void offer(int partition, Key key, double keyRecords, double keyBytes, @Nullable Matched matched) {
        KeyLoad holder = heaviestOn[partition];
        if (holder == null
                || HeaviestKeys.beats(unit.of(keyRecords, keyBytes, matched), key, partition, holder, unit)) {
            if (!key.equals(lastKept) && key.length() > LONG_KEY_BYTES) {
                longKeyBytes += key.length()
                        - (holder == null || holder.key().length() <= LONG_KEY_BYTES
                                ? 0
                                : holder.key().length());
                if (longKeyBytes > MOST_LONG_KEY_BYTES) {
                    longKeyBytes -= key.length();
                    heaviestOn[partition] = new KeyLoad(UNKEPT, partition, keyRecords, keyBytes, matched);
                    return;
                }
            }
            // A key that is split a million ways is not copied for each.
            lastKept = key == UNKEPT ? key : key.equals(lastKept) && lastKept != UNKEPT ? lastKept : key.copy();
            heaviestOn[partition] = new KeyLoad(lastKept, partition, keyRecords, keyBytes, matched);
        }
    }

    private Loads absorb(Loads other) {
        for (int partition = 0; partition < records.length; partition++) {
            records[partition] += other.records[partition];
            bytes[partition] += other.bytes[partition];

            if (squares.length > 0) {
                squares[partition] += other.squares[partition];
            }
            if (joined != null) {
                joined.absorb(requireNonNull(other.joined), partition);
            }
        }
        for (int partition = 0; partition < keys.length; partition++) {
            keys[partition] += other.keys[partition];
            KeyLoad holder = other.heaviestOn[partition];
            if (holder != null) {
                offer(partition, holder.key(), holder.records(), holder.bytes(), holder.matched());
            }
        }
        heaviest.addAll(other.heaviest);
        return this;
    }

    /** The heaviest first. */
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
     * How many equal rows of a sample would tell as much of the partition's load as its own do: Kish's effective sample
     * size. It is near 1 where one row, through its bytes or by escaping a combiner, makes most of the load.
     */
    public double effectiveRowsOn(int partition) {
        double load = unit.of(records[partition], bytes[partition])
                + (joined == null
                        ? 0
                        : unit.of((double) joined.on(partition).surplusRows(), (double)
                                joined.on(partition).surplusBytes()));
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
     * Scaled records are rounded so that they still add up: 2.5 and 2.5 become 3 and 2.
     *
     * @param emptyBytes the bytes of a partition without records, or null where bytes are unknown
     */
    public List<TaskMetrics> counters(@Nullable Double emptyBytes) {
        if (emptyBytes != null && Arrays.stream(bytes).sum() + emptyBytes * bytes.length > Long.MAX_VALUE / 2.0) {
            throw new UserException(
                    "The shuffle would pass the limit of 4 EB. Check %s and the values' size.", Setting.SCALE);
        }
        long[] whole = new long[records.length];
        double exact = 0;
        long given = 0;
        for (int partition = 0; partition < records.length; partition++) {
            exact += records[partition];
            whole[partition] = Math.round(exact) - given;
            given += whole[partition];
        }
        // The view holds no more than it shows, since each remedy keeps one.
        long[] keyCounts = keys;
        double[] sizes = emptyBytes == null || (keys.length == 0 && unit == LoadUnit.RECORDS) ? null : bytes;
        JoinedLoads joins = joined;
        return Views.list(
                whole.length,
                partition -> new TaskMetrics(
                        whole[partition],
                        keyCounts.length == 0 ? null : keyCounts[partition],
                        sizes == null ? null : Math.round(sizes[partition] + requireNonNull(emptyBytes)),
                        null,
                        joins == null ? null : joins.on(partition)));
    }
}
