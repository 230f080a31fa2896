package io.skewscope.job.data;

import io.skewscope.engine.ShuffleSpec;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyLabel;
import io.skewscope.key.count.KeyCounts;
import io.skewscope.model.load.KeyLoad;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Loads;
import io.skewscope.model.load.Placement;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.Workload;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * How the records of one key column fall on the reducers.
 *
 * @param runnerUp the records of the second heaviest key
 * @param heaviest the loads of the heaviest partitions, in falling order and as multiples of the mean
 */
public record KeySpread(
        int reducers,
        double records,
        long distinctKeys,
        KeyLabel top,
        double topRecords,
        double runnerUp,
        double nullRecords,
        List<Double> heaviest) {
    /** A column's chart shows at most this many partitions. */
    private static final int MOST_LOADS_KEPT = 50;

    /** Where the count is still to be chosen, readings are compared at Spark's default, at which a small key is hot. */
    private static final int MANY_REDUCERS = 200;

    /** Two imbalances that are closer than this are one verdict, even on both sides of the line. */
    private static final double LEAST_DIFFERENCE = 1.25;

    /** A hot key has this many times the records of the mean other key, and a tenth of all or a reducer's fill. */
    private static final double HOT_FROM = 3;

    private static final int TENTH = 10;

    static KeySpread of(KeyCounts counts, ShuffleSpec spec, int reducers) {
        return of(
                counts,
                spec.format(),
                reducers,
                Placement.by(spec.partitioners().fittedTo(counts, 1, Set.of()).forCount(reducers)));
    }

    /** Spreads the keys by a hash of no engine, for when the partitioner or the count is not known. */
    static KeySpread ofAnyJob(KeyCounts counts, KeyFormat format) {
        return of(
                counts,
                format,
                MANY_REDUCERS,
                (key, records, bytes, joined, loads) ->
                        loads.add(Math.floorMod(key.hashCode(), MANY_REDUCERS), key, records, bytes, joined));
    }

    private static KeySpread of(KeyCounts counts, KeyFormat format, int reducers, Placement placement) {
        DoubleAdder nulls = new DoubleAdder();
        Placement countingNulls = (key, records, bytes, joined, loads) -> {
            if (format.isNull(key)) {
                nulls.add(records);
            }
            placement.place(key, records, bytes, joined, loads);
        };
        Loads loads = Loads.of(Workload.recordsOf(counts), reducers, countingNulls, LoadUnit.RECORDS, 2);
        double all = (double) counts.records();
        List<KeyLoad> top = loads.heaviestKeys();
        return new KeySpread(
                reducers,
                all,
                counts.distinctKeys(),
                format.label(top.get(0).key()),
                top.get(0).records(),
                top.size() < 2 ? 0 : top.get(1).records(),
                nulls.sum(),
                IntStream.range(0, reducers)
                        .mapToDouble(partition -> -loads.recordsOn(partition))
                        .sorted()
                        .limit(MOST_LOADS_KEPT)
                        .mapToObj(negated -> -negated * reducers / all)
                        .toList());
    }

    /** Returns whether so few records are less than a tenth of a reducer's load, at any usual count. */
    static boolean isNegligible(long changed, long records) {
        return changed * (double) TENTH * MANY_REDUCERS <= records;
    }

    /** Returns whether so many records more or fewer could change neither the verdict nor the hot key. */
    boolean withstands(long changed) {
        return changed * (double) TENTH <= fill()
                && (topRecords - runnerUp > changed || topRecords + changed < fill() || !standsOut(Spread.SKEWED_FROM));
    }

    /** Returns whether another reading of the same input gives another verdict or another hot key. */
    boolean differsFrom(KeySpread other) {
        return shows(other) || other.shows(this);
    }

    /** Returns whether this reading shows a skew or a hot key that the other does not. */
    private boolean shows(KeySpread other) {
        double imbalance = heaviest.get(0);
        boolean isSkewedAlone = imbalance >= Spread.SKEWED_FROM
                && other.heaviest.get(0) < Math.min(Spread.SKEWED_FROM, imbalance / LEAST_DIFFERENCE);
        boolean isHot = topRecords >= fill() && topRecords > runnerUp && standsOut(HOT_FROM);
        return isSkewedAlone || (isHot && !(bareTop().equals(other.bareTop()) && other.standsOut(Spread.SKEWED_FROM)));
    }

    private double fill() {
        return records / Math.max(TENTH, reducers);
    }

    private boolean standsOut(double factor) {
        return topRecords > 1 && topRecords * (distinctKeys - 1) >= factor * (records - topRecords);
    }

    /** Readings may differ in the spaces and quotes around the same key. */
    private String bareTop() {
        return StringUtils.strip(String.valueOf(top.text()), " \"");
    }
}
