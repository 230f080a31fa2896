package io.skewscope.advice.tune;

import io.skewscope.model.load.Spread;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the partitions' loads at any reducer count. */
public interface LoadModel {
    /**
     * The stage's size.
     *
     * @param load the total load, in the cost model's unit
     * @param bytes the size of the whole shuffle, or null if unknown
     * @param heaviestKeyLoad 0 if the keys are unknown
     */
    record Size(double load, @Nullable Double bytes, long keys, double heaviestKeyLoad) {}

    Size size();

    /**
     * Returns the partitions' loads at each count. A count at which the job would fail is left out, and {@link #allows}
     * rejects it from then on.
     */
    List<double[]> loads(int[] counts);

    /** Returns the loads whose imbalance is reported, given those that {@link #loads} gave for some counts. */
    default List<double[]> judged(List<double[]> work) {
        return work;
    }

    default boolean allows(int reducers) {
        return true;
    }

    /** Returns a model that spreads the load evenly, for a stage whose keys are unknown. */
    static LoadModel even(double load, @Nullable Double bytes) {
        return new LoadModel() {
            @Override
            public Size size() {
                return new Size(load, bytes, 0, 0);
            }

            @Override
            public List<double[]> loads(int[] counts) {
                return Arrays.stream(counts)
                        .mapToObj(count -> DoubleStream.generate(() -> load / count)
                                .limit(count)
                                .toArray())
                        .toList();
            }
        };
    }

    /**
     * Returns a model of a run's own partitions. What a heavy one had above the median is taken for one key, which goes
     * where a hash would send it at a count that divides the run's. The rest is spread evenly.
     */
    static LoadModel ofRun(double[] partitions, @Nullable Double bytes) {
        double median = Arrays.stream(partitions).sorted().toArray()[(partitions.length - 1) / 2];
        int[] heavy = IntStream.range(0, partitions.length)
                .filter(at -> partitions[at] > Spread.SKEWED_FROM * median)
                .toArray();
        DoubleSummaryStatistics keys =
                Arrays.stream(heavy).mapToDouble(at -> partitions[at] - median).summaryStatistics();
        double total = Arrays.stream(partitions).sum();
        LoadModel rest = even(total - keys.getSum(), bytes);
        return new LoadModel() {
            @Override
            public Size size() {
                return new Size(total, bytes, heavy.length, Math.max(0, keys.getMax()));
            }

            @Override
            public List<double[]> loads(int[] counts) {
                List<double[]> all = rest.loads(counts);
                all.forEach(loads ->
                        Arrays.stream(heavy).forEach(at -> loads[at % loads.length] += partitions[at] - median));
                return all;
            }
        };
    }

    /** Hints that these counts may be needed later, so that one pass over the keys serves twice. No result changes. */
    default void expect(int[] counts) {}

    /** Returns the time that a count adds to the job's other stages, where one setting gives them all. */
    default double secondsElsewhere(int reducers) {
        return 0;
    }
}
