package io.skewscope.advice.tune;

import io.skewscope.engine.partition.Hashed;
import io.skewscope.engine.partition.PartitionFailure;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.key.Key;
import io.skewscope.model.Simulation;
import io.skewscope.model.load.JoinLoad;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.KeySummary;
import io.skewscope.model.load.LoadVisitor;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Workload;
import io.skewscope.model.time.CostModel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes loads from the real keys and the real partitioner, for many reducer counts in one pass. */
public final class KeyedLoads implements LoadModel {
    private static final long MOST_PARTITIONS_KEPT = 100_000;

    private final Workload workload;
    private final PartitionerFactory partitioning;
    private final KeyCost keyCost;
    private final Size size;
    private final Optional<KeyLoad> heaviestKey;
    private IntToDoubleFunction elsewhere = count -> 0;
    private final Map<Integer, PartitionFailure> failures = new ConcurrentHashMap<>();
    private final Map<Integer, double[]> ready = new HashMap<>();
    private int[] expected = new int[0];
    private IntPredicate wanted = count -> true;

    public KeyedLoads(Workload workload, PartitionerFactory partitioning, KeyCost keyCost) {
        this(workload, partitioning, keyCost, KeySummary.of(workload, keyCost, 1));
    }

    public KeyedLoads(Workload workload, PartitionerFactory partitioning, KeyCost keyCost, KeySummary keySummary) {
        this.workload = workload;
        this.partitioning = partitioning;
        this.keyCost = keyCost;
        heaviestKey = keySummary.heaviest().stream().findFirst();
        size = new Size(
                keySummary.load(),
                workload.shuffle().bytesKnown() ? keySummary.bytes() : null,
                workload.distinctKeys(),
                heaviestKey.map(keyCost::of).orElse(0.0));
    }

    /** Returns the heaviest key, or empty if a recording names none. */
    public Optional<KeyLoad> heaviestKey() {
        return heaviestKey;
    }

    /** Charges each count with the time that it adds to the job's other stages. */
    public KeyedLoads beside(IntToDoubleFunction secondsElsewhere) {
        elsewhere = secondsElsewhere;
        return this;
    }

    @Override
    public double secondsElsewhere(int reducers) {
        return elsewhere.applyAsDouble(reducers);
    }

    @Override
    public Size size() {
        return size;
    }

    @Override
    public boolean allows(int reducers) {
        return wanted.test(reducers) && partitioning.allows(reducers) && !failures.containsKey(reducers);
    }

    /** Allows no other count from now on. */
    public KeyedLoads onlyAt(int reducers) {
        wanted = count -> count == reducers;
        return this;
    }

    /** Returns the counts at which the partitioner failed, as one that is written for a fixed count will. */
    public SortedMap<Integer, PartitionFailure> failures() {
        return new TreeMap<>(failures);
    }

    /** Takes the hint only for a hash of the whole key, where one more count costs little and can't fail. */
    @Override
    public void expect(int[] counts) {
        if (partitioning instanceof Hashed hashed && hashed.reach() == Hashed.Reach.WHOLE_KEY) {
            expected = counts;
        }
    }

    @Override
    public List<double[]> loads(int[] counts) {
        int[] missing = IntStream.concat(Arrays.stream(counts), Arrays.stream(expected))
                .filter(count -> !ready.containsKey(count))
                .distinct()
                .toArray();
        expected = new int[0];
        if (missing.length > 0) {
            inOnePass(missing).forEach(loads -> ready.put(loads.length, loads));
        }
        List<double[]> asked = Arrays.stream(counts)
                .mapToObj(ready::get)
                .filter(Objects::nonNull)
                .toList();
        if (ready.keySet().stream().mapToLong(count -> count).sum() > MOST_PARTITIONS_KEPT) {
            ready.clear();
        }
        return asked;
    }

    @Override
    public List<double[]> judged(List<double[]> work) {
        KeyCost judged = keyCost.judged();
        return judged.unit() == keyCost.unit()
                ? work
                : new KeyedLoads(workload, partitioning, judged)
                        .inOnePass(work.stream().mapToInt(loads -> loads.length).toArray());
    }

    /** Simulates one count. This needs no pass over the keys if its loads are cached and are plain record counts. */
    public Simulation simulation(int count, CostModel cost) {
        double[] loads = ready.get(count);
        return loads != null && workload.costsItsRecords(keyCost)
                ? Simulation.ofRecords(workload, loads, cost)
                : Simulation.ofLoads(workload, Placement.by(partitioning.forCount(count)), count, cost);
    }

    private List<double[]> inOnePass(int[] counts) {
        List<double[]> sums = Arrays.stream(counts).mapToObj(double[]::new).toList();
        // A single reducer never calls the partitioner, so it is not hashed with the others.
        Hashed hashed =
                partitioning instanceof Hashed found && Arrays.stream(counts).anyMatch(count -> count > 1)
                        ? found
                        : null;
        List<Partitioner> partitioners = hashed != null
                ? List.of()
                : Arrays.stream(counts).mapToObj(this::forgiving).toList();
        for (LoadAccumulator accumulator : workload.onlyFor(keyCost)
                .fold(() -> hashed != null ? new ByRemainder(counts, hashed) : new ByCall(counts, partitioners))) {
            accumulator.flush();
            for (int at = 0; at < counts.length; at++) {
                double[] sum = sums.get(at);
                double[] part = accumulator.loads[at];
                Arrays.setAll(sum, partition -> sum[partition] + part[partition]);
            }
        }
        double empty = keyCost.unit().of(0, workload.shuffle().emptyPartitionBytes());
        sums.forEach(sum -> Arrays.setAll(sum, partition -> sum[partition] + empty));
        return sums.stream().filter(sum -> allows(sum.length)).toList();
    }

    private Partitioner forgiving(int count) {
        try {
            Partitioner partitioner = partitioning.forCount(count);
            return key -> {
                try {
                    return failures.isEmpty() || allows(count) ? partitioner.partition(key) : 0;
                } catch (PartitionFailure e) {
                    failures.putIfAbsent(count, e);
                    return 0;
                }
            };
        } catch (PartitionFailure e) {
            failures.put(count, e);
            return key -> 0;
        }
    }

    private abstract static class LoadAccumulator implements LoadVisitor {
        final double[][] loads;

        LoadAccumulator(int[] counts) {
            loads = Arrays.stream(counts).mapToObj(double[]::new).toArray(double[][]::new);
        }

        void flush() {}
    }

    private final class ByCall extends LoadAccumulator {
        private final List<Partitioner> partitioners;

        ByCall(int[] counts, List<Partitioner> partitioners) {
            super(counts);
            this.partitioners = partitioners;
        }

        @Override
        public void visit(Key key, double records, double bytes, @Nullable JoinLoad joined) {
            for (int at = 0; at < loads.length; at++) {
                loads[at][partitioners.get(at).partition(key)] += keyCost.of(records, bytes, joined);
            }
        }
    }

    /** Hashes each key once, and runs every count over a batch of hashes that stays in the processor's cache. */
    private final class ByRemainder extends LoadAccumulator {
        private static final int BATCH_KEYS = 2048;

        private final Hashed hashed;
        private final int[] dividends = new int[BATCH_KEYS];
        private final double[] weights = new double[BATCH_KEYS];
        private int held;

        ByRemainder(int[] counts, Hashed hashed) {
            super(counts);
            this.hashed = hashed;
        }

        @Override
        public void visit(Key key, double records, double bytes, @Nullable JoinLoad joined) {
            dividends[held] = hashed.dividend(key);
            weights[held] = keyCost.of(records, bytes, joined);
            if (++held == BATCH_KEYS) {
                flush();
            }
        }

        @Override
        void flush() {
            for (double[] partitions : loads) {
                add(partitions);
            }
            held = 0;
        }

        /**
         * Adds the batch to one count's partitions. It multiplies by the reciprocal instead of dividing, which is exact
         * for the 33-bit dividends once adding a multiple of the count has made them positive.
         */
        private void add(double[] partitions) {
            long count = partitions.length;
            long reciprocal = (1L << 62) / count + 1;
            long multiple = ((1L << 31) / count + 1) * count;
            for (int key = 0; key < held; key++) {
                long dividend = dividends[key] + multiple;
                partitions[(int) (dividend - count * Math.multiplyHigh(reciprocal, dividend << 2))] += weights[key];
            }
        }
    }
}
