package io.skewscope.engine.hadoop.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.hadoop.key.WritableKeys;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.partition.Sampling;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.Numbers;
import io.skewscope.key.count.KeyCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Total order by split points that are sampled as Hadoop's {@code InputSampler} would sample them, and corrected where
 * that gives invalid points.
 */
public final class SampledOrder implements TotalOrder {
    private record Fit(KeySample asHadoop, KeySample fuller) {}

    private final KeyFormat format;
    private final Sampling sampling;
    private final @Nullable Fit fit;

    public SampledOrder(KeyFormat format, Sampling sampling) {
        this(format, sampling, null);
    }

    private SampledOrder(KeyFormat format, Sampling sampling, @Nullable Fit fit) {
        this.format = format;
        this.sampling = sampling;
        this.fit = fit;
    }

    @Override
    public String title() {
        return Ranges.TITLE + " (sampled)";
    }

    @Override
    public KeyFormat format() {
        return format;
    }

    @Override
    public PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        double most = sampling.maxSamples() / (double) recordsWithout(leftOut, counts);
        KeySample asHadoop = KeySample.of(counts, Math.min(scale * sampling.frequency(), most), leftOut);
        KeySample fuller = most > scale * sampling.frequency() ? KeySample.of(counts, most, leftOut) : asHadoop;
        return new SampledOrder(format, sampling, new Fit(asHadoop, fuller));
    }

    private static long recordsWithout(Set<Key> leftOut, KeyCounts counts) {
        if (leftOut.isEmpty()) {
            return counts.records();
        }
        LongAdder records = new LongAdder();
        counts.fold(() -> (KeyVisitor) (key, count, valueBytes) -> records.add(leftOut.contains(key) ? 0 : count));
        return records.sum();
    }

    @Override
    public Partitioner build(int reducers) {
        if (fit == null) {
            throw new UserException(
                    "total-order needs split points, and there is no data to sample. Name them with %s.",
                    Setting.PARTITION_FILE);
        }

        if (fit.asHadoop.size < reducers) {
            return new Ranges(
                    validPoints(fit.fuller, reducers),
                    List.of(samplerWould("draw only about " + Figures.count((double) fit.asHadoop.size, "key")
                            + ", too few for " + reducers + " reducers, and fail the job")));
        }
        List<Key> points = evenlySpaced(fit.asHadoop, reducers);
        for (int at = 1; at < points.size(); at++) {
            if (points.get(at).equals(points.get(at - 1))) {
                return new Ranges(
                        validPoints(fit.fuller, reducers),
                        List.of(
                                samplerWould(
                                        "write " + format.label(points.get(at)).quoted()
                                                + " as a duplicate split point, and the job would fail with \"Split points are out of order\"")));
            }
        }
        return new Ranges(points, List.of());
    }

    /** Picks evenly spaced split points. With 100 sorted samples and four reducers, they are samples 25, 50 and 75. */
    private static List<Key> evenlySpaced(KeySample sample, int reducers) {
        List<Key> points = new ArrayList<>();
        int key = 0;
        long passed = sample.draws[0];
        for (int point = 1; point < reducers; point++) {
            long index = Math.round(sample.size / (double) reducers * point);
            while (passed <= index) {
                passed += sample.draws[++key];
            }
            points.add(sample.keys.get(key));
        }
        return points;
    }

    /**
     * Picks distinct split points by sharing the remaining samples evenly among the remaining partitions, so that a hot
     * key takes only one partition.
     */
    private List<Key> validPoints(KeySample sample, int reducers) {
        List<Key> points = new ArrayList<>();
        long left = sample.size;
        long filled = 0;
        for (int key = 0; key < sample.keys.size() && points.size() < reducers - 1; key++) {
            int partitionsLeft = reducers - points.size();
            boolean full = filled + sample.draws[key] / 2.0 > left / (double) partitionsLeft;
            if (filled > 0 && (full || sample.keys.size() - key < partitionsLeft)) {
                points.add(sample.keys.get(key));
                left -= filled;
                filled = 0;
            }
            filled += sample.draws[key];
        }
        return padded(
                points,
                sample.keys.isEmpty()
                        ? format.canBeSpelled() ? format.fromRawBytes(Key.of("0")) : Group.of(0, Key.EMPTY, "")
                        : sample.keys.get(sample.keys.size() - 1),
                reducers - 1);
    }

    /**
     * Adds split points until there are {@code wanted}, which the file needs even with fewer keys than partitions. The
     * partitions after the last key get no records.
     */
    private List<Key> padded(List<Key> points, Key lastKey, int wanted) {
        TreeSet<Key> all = new TreeSet<>(points);
        WritableType type = format instanceof WritableKeys keys ? keys.type() : WritableType.BYTES;
        for (int step = 1; all.size() < wanted; step++) {
            if (!type.isNumber()) {
                byte[] suffix = String.format(Locale.ROOT, "~%07d", step).getBytes(UTF_8);
                all.add(Key.of(ArrayUtils.addAll(lastKey.toBytes(), suffix)));
            } else if (type.isFractional()) {
                all.add(Numbers.fractional((float) (Float.MAX_VALUE * (1 - step * 1e-7))));
            } else {
                all.add(Numbers.whole(
                        (type == WritableType.INT || type == WritableType.VINT ? Integer.MAX_VALUE : Long.MAX_VALUE)
                                - (step - 1L)));
            }
        }
        return List.copyOf(all);
    }

    private Warning samplerWould(String fault) {
        return Warning.of(
                "Hadoop's RandomSampler(%s, %s) would %s. These figures are for valid points, which analyze %s saves.",
                Figures.decimal(sampling.frequency(), 9), sampling.maxSamples(), fault, Setting.WRITE_PARTITION_FILE);
    }
}
