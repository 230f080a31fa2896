package io.skewscope.advice.tune;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The loads that any reducer count would get. */
public interface LoadModel {
    /**
     * The job's size.
     *
     * @param load in the unit that is priced
     * @param bytes of the whole shuffle, where known
     * @param heaviestKeyLoad 0 where the keys are unknown
     */
    record Size(double load, @Nullable Double bytes, long keys, double heaviestKeyLoad) {}

    Size size();

    /**
     * The loads of each count's partitions. A count at which the job would fail is left out, and is not allowed from
     * then on.
     */
    List<double[]> loads(int[] counts);

    default boolean allows(int reducers) {
        return true;
    }

    /** For a job whose keys are unknown: the load is taken to spread evenly. */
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

    /** Says that those counts may be asked for later, so that one pass over the keys can serve twice. It changes no result. */
    default void expect(int[] counts) {}
}
