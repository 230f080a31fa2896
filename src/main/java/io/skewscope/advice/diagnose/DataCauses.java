package io.skewscope.advice.diagnose;

import io.skewscope.key.KeyLabel;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.JoinLoad;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.Multiplier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what in the data, or in its partitioning, makes loads uneven. */
final class DataCauses {
    private static final int MOST_HOT_KEYS = 3;

    private static final double UNEQUAL_GROUPS = 1.1;
    private static final double HOT_PART_BEYOND_KEY = 1.1;

    private final ReducePhase phase;

    private final Spread spread;
    private final LoadUnit unit;

    DataCauses(ReducePhase phase, Spread spread) {
        this.phase = phase;

        this.spread = spread;
        unit = phase.unit();
    }

    /** Finds a partition that is heavy in bytes because its records are large. */
    Optional<Cause> largeRecords() {
        Spread bytes = phase.all(TaskMetrics::bytes).flatMap(Spread::of).orElse(null);
        Spread records = phase.all(TaskMetrics::records).flatMap(Spread::of).orElse(null);
        if (bytes == null || records == null) {
            return Optional.empty();
        }
        int partition = bytes.heaviest();
        double size = bytes.at(partition) / records.at(partition);
        double usual = bytes.meanWithout(partition) / records.meanWithout(partition);
        if (!bytes.isHeavy(partition) || !Double.isFinite(size) || !(size >= Spread.SKEWED_FROM * usual)) {
            return Optional.empty();
        }
        double cost = bytes.relative(partition) - Math.max(1, records.relative(partition));
        return Optional.of(new Cause.LargeRecords(partition, bytes.at(partition) / bytes.total(), size, usual, cost));
    }

    /** Returns whether the heaviest partition is heavy only because of the size of its records. */
    private boolean isAllInRecordSize() {
        return unit == LoadUnit.BYTES
                && largeRecords().isPresent()
                && phase.all(TaskMetrics::records)
                        .flatMap(Spread::of)
                        .filter(records -> !records.isHeavy(spread.heaviest()))
                        .isPresent();
    }

    List<Cause> fromKeys(KeyEvidence keys) {
        int heaviest = keys.firstPiece().applyAsInt(spread.heaviest());
        List<Cause> causes = new ArrayList<>();
        for (KeyLoad key : keys.loads().heaviestKeys()) {
            double load = keys.loads().cost().of(key);
            KeyLabel label = keys.format().label(key.key());
            // Three equal keys on ten reducers each exceed the mean, but the fault there is too few keys.
            boolean standsOut = keys.distinctKeys() == 1
                    || load * (keys.distinctKeys() - 1) >= Spread.SKEWED_FROM * (spread.total() - load);
            if (load > spread.mean()
                    && (key.partition() == heaviest || spread.isHeavy(key.partition()))
                    && (standsOut || label.isNull())
                    && (label.isNull() || causes.size() < MOST_HOT_KEYS)) {
                causes.add(hotKey(key, label, keys));
            }
        }
        tooFewKeys((double) keys.distinctKeys(), keys.shuffle().isSample()).ifPresent(causes::add);
        double floor = Math.max(
                spread.mean(),
                keys.loads()
                        .heaviestOn(heaviest)
                        .map(key -> keys.loads().cost().of(key))
                        .orElse(0.0));
        // If one key holds nearly all the load of a shared prefix, that key is the simpler cause to report.
        double oneKey = floor;
        HotPart part = keys.hotPart()
                .get()
                .filter(found -> found.load() > HOT_PART_BEYOND_KEY * oneKey)
                .orElse(null);
        if (part != null) {
            causes.add(new Cause.HotPrefix(
                    part,
                    part.load() / spread.total(),
                    keys.cost() == null || keys.cost().unit() != unit ? null : keys.secondsAlone(cost -> part.load()),
                    part.load() / spread.mean() - 1));
            floor = part.load();
        }
        boolean explained =
                causes.stream().anyMatch(cause -> cause.partition() == null || cause.partition() == heaviest);
        boolean crowded = spread.at(heaviest) >= Spread.SKEWED_FROM * floor;
        if ((crowded || !explained) && !isAllInRecordSize()) {
            long keyCount = keys.loads().keysOn(heaviest);
            // Beside a hot key, a partition is expected to have its share of the other keys too.
            double expected = floor > spread.mean() ? floor + (spread.total() - floor) / spread.count() : floor;
            Cause cause = keyCount > 1
                    ? manyKeys(heaviest, keyCount, (spread.at(heaviest) - expected) / spread.mean())
                    : keys.loads()
                            .heaviestOn(heaviest)
                            .map(key -> hotKey(key, keys.format().label(key.key()), keys))
                            .orElseGet(this::heavyPartition);
            if (keyCount > 1 || !causes.contains(cause)) {
                causes.add(cause);
            }
        }
        return causes;
    }

    private Cause hotKey(KeyLoad key, KeyLabel label, KeyEvidence keys) {
        double load = keys.loads().cost().of(key);
        JoinLoad joined = key.joined();
        if (joined != null && phase.explodes(spread, load, unit.of(key.records(), key.bytes()))) {
            return new Cause.Explosion(
                    Multiplier.Kind.JOIN,
                    key.partition(),
                    label,
                    key.records(),
                    joined.otherRecords(),
                    joined.outputRows(),
                    load / spread.mean() - 1);
        }
        Double seconds = keys.secondsAlone(cost -> cost.of(key));
        Spread records = phase.all(TaskMetrics::records).flatMap(Spread::of).orElse(spread);
        if (unit == LoadUnit.SECONDS && seconds != null && key.records() <= records.mean()) {
            return new Cause.CostlyKey(
                    key.partition(),
                    label,
                    key.records() / records.total(),
                    load / spread.total(),
                    seconds,
                    load / spread.mean() - 1);
        }
        return new Cause.HotKey(
                key.partition(),
                label,
                keys.format().groupsKeys(),
                load / spread.total(),
                seconds,
                load / spread.mean() - 1);
    }

    /** Finds a task that gives far more rows for each that it reads than the others do. */
    Optional<Cause> explosion(Multiplier by) {
        TaskMetrics worst = phase.tasks().get(spread.heaviest()).counters();
        Long rows = worst.outputRows();
        Long read = worst.records();
        String key = by.key();
        return rows == null || read == null || !phase.explodes()
                ? Optional.empty()
                : Optional.of(new Cause.Explosion(
                        by.kind(),
                        spread.heaviest(),
                        key == null ? null : new KeyLabel(key, List.of(key), false),
                        (double) read,
                        null,
                        (double) rows,
                        spread.imbalance() - 1));
    }

    /** Finds too few keys. With 11 equal keys on 10 reducers, one gets 1.8 times the mean under any partitioner. */
    private Optional<Cause> tooFewKeys(double distinct, boolean inSample) {
        double each = distinct / spread.count();
        double best = Math.ceil(each) / each;
        if (distinct >= spread.count() && best < Spread.SKEWED_FROM) {
            return Optional.empty();
        }
        long idle = IntStream.range(0, spread.count())
                .filter(at -> Objects.equals(phase.tasks().get(at).counters().records(), 0L))
                .count();
        return Optional.of(new Cause.TooFewKeys(distinct, inSample, spread.count(), idle, best - 1));
    }

    private Cause manyKeys(int partition, long keys, double cost) {
        return new Cause.PoorSpread(partition, keys, spread.at(partition) / spread.total(), cost);
    }

    Cause heavyPartition() {
        return new Cause.HeavyPartition(
                spread.heaviest(), spread.at(spread.heaviest()) / spread.total(), spread.imbalance() - 1);
    }

    /** Finds causes when the keys are unknown, using the number of groups to tell one hot key from many keys. */
    List<Cause> fromCounters() {
        double[] groups = phase.all(TaskMetrics::keys).orElse(null);
        Spread keys = groups == null ? null : Spread.of(groups).orElse(null);
        if (keys == null || isAllInRecordSize()) {
            return List.of();
        }
        List<Cause> causes = new ArrayList<>();
        tooFewKeys(keys.total(), false).ifPresent(causes::add);
        int heaviest = spread.heaviest();
        // The imbalance is the product of having more groups and having larger ones. The greater factor decides.
        double moreGroups = keys.relative(heaviest);
        double largerGroups = spread.imbalance() / moreGroups;
        // If even the partition's mean group exceeds a reducer's fair share and the other partitions' groups, one of
        // its keys is surely hot.
        boolean surelyHot = spread.imbalance() > keys.at(heaviest) && largerGroups > UNEQUAL_GROUPS;
        if (keys.at(heaviest) > 1 && moreGroups > largerGroups && !surelyHot) {
            causes.add(manyKeys(
                    heaviest,
                    (long) keys.at(heaviest),
                    spread.imbalance() - Math.max(1, spread.imbalance() / keys.at(heaviest))));
        } else if (causes.isEmpty() || surelyHot || largerGroups >= Spread.SKEWED_FROM) {
            causes.add(new Cause.UnnamedHotKey(
                    heaviest,
                    spread.at(heaviest) / spread.total(),
                    keys.at(heaviest),
                    keys.total(),
                    spread.imbalance() - 1));
        }
        return causes;
    }
}
