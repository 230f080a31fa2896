package io.skewscope.advice.tune;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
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

    /** Hints that these counts may be needed later, so that one pass over the keys serves twice. No result changes. */
    default void expect(int[] counts) {}

    /** Returns the time that a count adds to the job's other stages, where one setting gives them all. */
    default double secondsElsewhere(int reducers) {
        return 0;
    }
}
