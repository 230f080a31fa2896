package io.skewscope.input.profile;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What running a job's reducer on samples showed. The component names are part of the profile format.
 *
 * @param startSeconds what a task takes besides its groups: opening its output, {@code setup} and warming up
 * @param groupSeconds with the next three, the cost of a group of n records: {@code group + record * n + growth *
 *     n^exponent}
 * @param heap what the reducer holds, or null if that can't be measured, as for Streaming
 * @param points the measured cost of a group at each size that was tried
 */
public record TimedReducer(
        double startSeconds,
        double groupSeconds,
        double recordSeconds,
        double growthSeconds,
        double exponent,
        @Nullable Heap heap,
        List<Point> points)
        implements Serializable {
    /** {@code isSet} is whether the job or the cluster sets the reducers' heap, which is {@code limitBytes}. */
    public record Heap(double bytesPerRecord, long limitBytes, boolean isSet) implements Serializable {}

    public record Point(double records, double seconds) implements Serializable {}
}
