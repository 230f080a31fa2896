package io.skewscope.job.jar.sample;

import java.util.List;

/**
 * One run of the reducer.
 *
 * @param groupSizes the records that it was given of each group
 * @param cpuSeconds the processor time of the task's own thread, which a busy machine does not inflate
 */
public record Trial(List<Integer> groupSizes, double seconds, double cpuSeconds) {
    public double records() {
        return groupSizes.stream().mapToDouble(size -> size).sum();
    }

    /** Returns this trial with the lesser of its own times and those of a repeat, since noise only adds. */
    public Trial best(Trial repeat) {
        return repeat.groupSizes.equals(groupSizes)
                ? new Trial(groupSizes, Math.min(seconds, repeat.seconds), Math.min(cpuSeconds, repeat.cpuSeconds))
                : this;
    }

    /** Returns this trial without the times that a task takes whatever its input. */
    public Trial less(Trial empty) {
        return new Trial(
                groupSizes,
                Math.max(seconds / 10, seconds - empty.seconds),
                Math.max(cpuSeconds / 10, cpuSeconds - empty.cpuSeconds));
    }
}
