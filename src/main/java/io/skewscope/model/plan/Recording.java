package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.remedy.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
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
 * Makes one histogram of what a run recorded of a stage's shuffles. The heavy keys are listed, and the rest of each partition is spread evenly over hash buckets.
 */
public final class Recording {
    private final StagePlan plan;
    private final List<RecordedShuffle> sides;
    private final int partitions;

    /** The kind of join, which is used only if the stage is one. */
    private final JoinKind join;

    /** The records and bytes that no listed key has taken yet, by side and then by partition. */
    private final long[][] restRecords;

    private final long[][] restBytes;

    /** Each heavy key, as each side lists it. A side's is null if the key is light there. */
    private final Map<List<@Nullable String>, RecordedShuffle.@Nullable HeavyKey[]> heavy = new LinkedHashMap<>();

    private Recording(StagePlan plan, List<RecordedShuffle> recorded) {
        this.plan = plan;
        join = requireNonNullElse(plan.join(), JoinKind.INNER);
        sides = plan.mainFirst(recorded);
        partitions = sides.get(0).records().size();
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
     * Returns the histogram.
     *
     * @param recorded each side's recording, in the plan's order
     * @param taskOutputs the rows that each task's join gave, if every task has ended
     * @param buckets about how many hash buckets to make, which need be no more than the partitions for the run's own count
     */
    public static KeyHistogram histogram(
            StagePlan plan, List<RecordedShuffle> recorded, Optional<double[]> taskOutputs, int buckets) {
        return new Recording(plan, recorded).histogram(taskOutputs, buckets);
    }

    private KeyHistogram histogram(Optional<double[]> taskOutputs, int buckets) {
        int each = Math.max(1, buckets / partitions);
        double[] fanOut = fanOut(taskOutputs);
        List<KeyHistogram.Entry> keys = new ArrayList<>();
        heavy.forEach((columns, listed) -> keys.add(key(columns, listed, fanOut)));
        long lightKeys =
                sides.stream().mapToLong(RecordedShuffle::distinctKeys).max().orElseThrow() - heavy.size();
        double lightRecords =
                Arrays.stream(restRecords).flatMapToLong(Arrays::stream).sum();
        for (int partition = 0; partition < partitions; partition++) {
            addBuckets(partition, each, lightKeys / lightRecords, fanOut[partition], keys);
        }
        double raw = sides.stream()
                .flatMap(side -> side.bytes().stream())
                .mapToDouble(size -> size)
                .sum();
        double written =
                sides.stream().mapToDouble(side -> (double) side.writtenBytes()).sum();
        return new KeyHistogram(
                types(),
                partitions,
                keys,
                each * partitions,
                raw == 0 || written == 0 ? 1 : raw / written,
                false,
                sketchError());
    }

    /** The figures here have the main side first, and a histogram's are in the plan's order. */
    private List<Long> inPlanOrder(List<Long> mainFirst) {
        List<Long> figures = new ArrayList<>(mainFirst);
        figures.add(plan.main(), figures.remove(0));
        return figures;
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

        if (columns.contains(null)) {
            return OptionalDouble.of(join.outputRows(listed[0] == null ? 0 : own, 0) + join.outputRows(0, others));
        }
        return others == 0 ? OptionalDouble.empty() : OptionalDouble.of(join.outputRows(own, others));
    }

    /**
     * Returns, for each partition, the rows that the join gives for a record whose key is light on the other side. The
     * real tasks' output tells that. Without it, a record is taken to match once.
     */
    private double[] fanOut(Optional<double[]> taskOutputs) {
        double[] fanOut = new double[partitions];
        Arrays.fill(fanOut, plan.isPaired() ? join.outputRows(1, 1) : 0);
        double[] outputs = taskOutputs.filter(any -> plan.isPaired()).orElse(new double[0]);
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

    private KeyHistogram.Entry key(
            List<@Nullable String> columns, RecordedShuffle.@Nullable HeavyKey[] listed, double[] fanOut) {
        int partition = partitionOf(listed);
        long matches = Math.round(fanOut[partition]);
        List<Long> records = new ArrayList<>();
        List<Long> bytes = new ArrayList<>();
        for (int side = 0; side < listed.length; side++) {
            RecordedShuffle.HeavyKey key = listed[side];
            long rest = restRecords[side][partition];
            long assumed = key != null || !plan.isPaired() || columns.contains(null)
                    ? 0
                    : Math.min(rest, side == 0 ? 1 : Math.max(1, matches));
            long size = Math.round((double) assumed * (double) restBytes[side][partition] / (double) Math.max(1, rest));
            take(side, partition, assumed, size);
            records.add(key == null ? assumed : key.records());
            bytes.add(key == null ? size : key.bytes());
        }
        double rows = !plan.isPaired()
                ? 0
                : knownOutput(columns, listed)
                        .orElse((double) records.get(0) * (matches > 0 ? (double) matches : fanOut[partition]));
        return new KeyHistogram.Entry(columns, hashOf(listed), 1, inPlanOrder(records), inPlanOrder(bytes), rows);
    }

    /** Deals what is left of a partition into buckets, whose remainders all belong to that partition. */
    private void addBuckets(
            int partition, int most, double keysForARecord, double fanOut, List<KeyHistogram.Entry> keys) {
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
        for (int bucket = 0; bucket < count; bucket++) {
            List<Long> share = shares(restRecords, partition, bucket, count);
            int remainder = partition + partitions * ((first + bucket) % most);
            keys.add(new KeyHistogram.Entry(
                    List.of(),
                    remainder,
                    (lightKeys + bucket) / count,
                    inPlanOrder(share),
                    inPlanOrder(shares(restBytes, partition, bucket, count)),
                    fanOut * (double) share.get(0)));
        }
    }

    private static List<Long> shares(long[][] figures, int partition, int bucket, int buckets) {
        return Arrays.stream(figures)
                .map(side -> (side[partition] + bucket) / buckets)
                .toList();
    }

    /** Returns each key column's type. A column that any side withholds is withheld for all. */
    private List<String> types() {
        return IntStream.range(0, sides.get(0).columns().size())
                .mapToObj(column -> sides.stream()
                        .map(side -> side.columns().get(column))
                        .max(Comparator.comparing(RecordedShuffle.Column::isWithheld))
                        .orElseThrow()
                        .type())
                .toList();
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
