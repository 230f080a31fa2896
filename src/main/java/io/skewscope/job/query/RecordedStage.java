package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.input.profile.SavedStage;
import io.skewscope.input.profile.StageKey;
import io.skewscope.model.plan.RecordedShuffle;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.TaskRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a run recorded of a stage's shuffles into the form in which Spark counts a query. The heavy keys are
 * listed, and the rest of each partition is spread evenly over bundles.
 */
final class RecordedStage {
    private final StagePlan plan;
    private final List<RecordedShuffle> sides;
    private final int partitions;

    /** The records and bytes that no listed key has taken yet, by side and then by partition. */
    private final long[][] restRecords;

    private final long[][] restBytes;

    /** Each heavy key, as each side lists it. A side's is null if the key is light there. */
    private final Map<List<@Nullable String>, RecordedShuffle.@Nullable HeavyKey[]> heavy = new LinkedHashMap<>();

    RecordedStage(StagePlan plan) {
        this.plan = plan;
        sides = plan.reads().stream()
                .map(read -> requireNonNull(read.recorded()))
                .toList();
        partitions = requireNonNull(plan.partitions());
        restRecords = bySide(RecordedShuffle::records);
        restBytes = bySide(RecordedShuffle::bytes);
        for (int side = 0; side < sides.size(); side++) {
            for (RecordedShuffle.HeavyKey key : sides.get(side).keys()) {
                heavy.computeIfAbsent(key.columns(), any -> new RecordedShuffle.HeavyKey[sides.size()])[side] = key;
                take(side, Math.floorMod(key.hash(), partitions), key.records(), key.bytes());
            }
        }
    }

    private long[][] bySide(Function<RecordedShuffle, List<Long>> figures) {
        return sides.stream().map(side -> asArray(figures.apply(side))).toArray(long[][]::new);
    }

    private static long[] asArray(List<Long> figures) {
        return figures.stream().mapToLong(Long::longValue).toArray();
    }

    private void take(int side, int partition, long records, long bytes) {
        restRecords[side][partition] = Math.max(0, restRecords[side][partition] - records);
        restBytes[side][partition] = Math.max(0, restBytes[side][partition] - bytes);
    }

    /**
     * Returns the stage with its keys. It may be called once.
     *
     * @param taskOutputs the rows that each task's join gave, if every task has ended
     * @param bundles about how many bundles to make, which need be no more than the partitions for the run's own count
     */
    SavedQuery saved(int id, Optional<double[]> taskOutputs, int bundles) {
        int each = Math.max(1, bundles / partitions);
        double[] fanOut = fanOut(taskOutputs);
        List<StageKey> keys = new ArrayList<>();
        heavy.forEach((columns, listed) -> keys.add(key(columns, listed, fanOut)));
        long lightKeys =
                sides.stream().mapToLong(RecordedShuffle::distinctKeys).max().orElseThrow() - heavy.size();
        double lightRecords =
                Arrays.stream(restRecords).flatMapToLong(Arrays::stream).sum();
        for (int partition = 0; partition < partitions; partition++) {
            addBundles(partition, each, lightKeys / lightRecords, fanOut[partition], keys);
        }
        return new SavedQuery(stage(id, each * partitions), keys);
    }

    private boolean joins() {
        return plan.join() != null && sides.size() > 1;
    }

    private int partitionOf(RecordedShuffle.@Nullable HeavyKey[] listed) {
        return Math.floorMod(hashOf(listed), partitions);
    }

    private static int hashOf(RecordedShuffle.@Nullable HeavyKey[] listed) {
        return Arrays.stream(listed)
                .flatMap(Stream::ofNullable)
                .findFirst()
                .orElseThrow()
                .hash();
    }

    /** Returns a key's output rows, or empty if they depend on its records on a side where it is light. */
    private OptionalDouble knownOutput(List<@Nullable String> columns, RecordedShuffle.@Nullable HeavyKey[] listed) {
        double own = listed[0] == null ? 1 : (double) listed[0].records();
        double others = Arrays.stream(listed)
                .skip(1)
                .flatMap(Stream::ofNullable)
                .mapToDouble(key -> (double) key.records())
                .sum();
        JoinKind kind = requireNonNull(plan.join());
        if (columns.contains(null)) {
            return OptionalDouble.of(kind.outputRows(listed[0] == null ? 0 : own, 0) + kind.outputRows(0, others));
        }
        return others == 0 ? OptionalDouble.empty() : OptionalDouble.of(kind.outputRows(own, others));
    }

    /**
     * Returns, for each partition, the rows that the join gives for a record whose key is light on the other side. The
     * real tasks' output tells that. Without it, a record is taken to match once.
     */
    private double[] fanOut(Optional<double[]> taskOutputs) {
        double[] fanOut = new double[partitions];
        Arrays.fill(fanOut, joins() ? requireNonNull(plan.join()).outputRows(1, 1) : 0);
        double[] outputs = taskOutputs.filter(any -> joins()).orElse(new double[0]);
        TaskRanges ranges = TaskRanges.match(
                bySide(RecordedShuffle::records),
                plan.reads().stream().map(read -> asArray(read.taskRecords())).toArray(long[][]::new));
        if (outputs.length == 0 || ranges.matched() != outputs.length) {
            return fanOut;
        }
        double[] rows = new double[outputs.length];
        double[] records = new double[outputs.length];
        IntStream.range(0, outputs.length).forEach(task -> rows[ranges.firstOf(task)] += outputs[task]);
        IntStream.range(0, partitions)
                .forEach(partition -> records[ranges.firstTaskOf(partition)] +=
                        (double) sides.get(0).records().get(partition));
        heavy.forEach((columns, listed) -> knownOutput(columns, listed).ifPresent(known -> {
            int task = ranges.firstTaskOf(partitionOf(listed));
            rows[task] -= known;
            records[task] -= listed[0] == null ? 0 : (double) listed[0].records();
        }));
        Arrays.setAll(
                fanOut,
                partition -> Math.max(0, rows[ranges.firstTaskOf(partition)])
                        / Math.max(1, records[ranges.firstTaskOf(partition)]));
        return fanOut;
    }

    private StageKey key(List<@Nullable String> columns, RecordedShuffle.@Nullable HeavyKey[] listed, double[] fanOut) {
        int partition = partitionOf(listed);
        long matches = Math.round(fanOut[partition]);
        List<Long> records = new ArrayList<>();
        List<Long> bytes = new ArrayList<>();
        for (int side = 0; side < listed.length; side++) {
            RecordedShuffle.HeavyKey key = listed[side];
            long rest = restRecords[side][partition];
            long assumed = key != null || !joins() || columns.contains(null)
                    ? 0
                    : Math.min(rest, side == 0 ? 1 : Math.max(1, matches));
            long size = Math.round((double) assumed * (double) restBytes[side][partition] / (double) Math.max(1, rest));
            take(side, partition, assumed, size);
            records.add(key == null ? assumed : key.records());
            bytes.add(key == null ? size : key.bytes());
        }
        double rows = !joins()
                ? 0
                : knownOutput(columns, listed)
                        .orElse((double) records.get(0) * (matches > 0 ? (double) matches : fanOut[partition]));
        return new StageKey(columns, hashOf(listed), 1, records, bytes, rows);
    }

    /** Deals what is left of a partition into bundles, whose remainders all belong to that partition. */
    private void addBundles(int partition, int most, double keysForARecord, double fanOut, List<StageKey> keys) {
        long records =
                Arrays.stream(restRecords).mapToLong(side -> side[partition]).sum();
        long fullest = Arrays.stream(restRecords)
                .mapToLong(side -> side[partition])
                .max()
                .orElseThrow();
        long lightKeys = Math.max(1, Math.round(keysForARecord * (double) records));
        // Each partition starts elsewhere, or all would meet again at a multiple of the run's count.
        int first = new SplittableRandom(partition).nextInt(most);
        int count = (int) Math.min(most, Math.min(fullest, lightKeys));
        for (int bundle = 0; bundle < count; bundle++) {
            List<Long> share = shares(restRecords, partition, bundle, count);
            int remainder = partition + partitions * ((first + bundle) % most);
            keys.add(new StageKey(
                    List.of(),
                    remainder,
                    (lightKeys + bundle) / count,
                    share,
                    shares(restBytes, partition, bundle, count),
                    fanOut * (double) share.get(0)));
        }
    }

    private static List<Long> shares(long[][] figures, int partition, int bundle, int bundles) {
        return Arrays.stream(figures)
                .map(side -> (side[partition] + bundle) / bundles)
                .toList();
    }

    private SavedStage stage(int id, int bundles) {
        Map<String, String> settings = new HashMap<>(plan.adaptive().asSettings());
        Optional.ofNullable(plan.timeZone()).ifPresent(zone -> settings.put("spark.sql.session.timeZone", zone));
        double raw = sides.stream()
                .flatMap(side -> side.bytes().stream())
                .mapToDouble(size -> size)
                .sum();
        double written =
                sides.stream().mapToDouble(side -> (double) side.writtenBytes()).sum();
        return new SavedStage(
                id,
                "",
                partitions,
                types(),
                plan.reads().stream().map(RecordedStage::side).toList(),
                plan.join() == null ? null : plan.join().sparkName(),
                false,
                plan.groupsByKey(),
                bundles,
                raw == 0 || written == 0 ? 1 : raw / written,
                settings,
                new SavedStage.Shape(Labels.of(StageLabel.Kind.BY_KEY), Labels.of(plan.splitRule()), 0, sketchError()));
    }

    /** A side may hide or cut a column, which then has a type of two words for all sides. */
    private List<String> types() {
        return IntStream.range(0, sides.get(0).types().size())
                .mapToObj(column -> sides.stream()
                        .map(side -> side.types().get(column))
                        .max(Comparator.comparing(type -> type.endsWith(" values")))
                        .orElseThrow())
                .toList();
    }

    private static SavedStage.Side side(StagePlan.Read read) {
        String aggregates = switch (read.combining()) {
            case COLLECTS -> "collect_list";
            case SUMS -> "sum";
            case SUMMARISES -> PartialAggregation.OF_DISTINCT_VALUES;
            case NONE, UNKNOWN -> null;
        };
        return new SavedStage.Side(
                read.table(), read.expressions(), List.of(), List.of(), read.maps(), aggregates, false);
    }

    /** Returns the sketch's bound for the keys that can cause skew, which have half of a partition's mean records. */
    private double sketchError() {
        double records = sides.stream()
                .flatMap(side -> side.records().stream())
                .mapToDouble(count -> count)
                .sum();
        return sides.stream()
                .flatMap(side -> side.keys().stream())
                .filter(key -> 2.0 * partitions * (double) key.records() >= records)
                .mapToDouble(key -> key.mostMissed() / (double) (key.records() + key.mostMissed()))
                .max()
                .orElse(0);
    }
}
