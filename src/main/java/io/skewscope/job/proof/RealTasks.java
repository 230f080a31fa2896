package io.skewscope.job.proof;

import java.io.Serializable;
import java.util.List;

/**
 * The tasks that did a stage's work in one real run. All lists are empty if those tasks were not found.
 *
 * @param work each task's records or, if they are more, the rows that its join gave
 */
public record RealTasks(List<Long> records, List<Long> work, List<Long> bytes, double slowestSeconds)
        implements Serializable {
    public static final RealTasks NONE = new RealTasks(List.of(), List.of(), List.of(), 0);

    public static double heaviest(List<Long> loads) {
        return loads.stream().mapToDouble(load -> load).max().orElse(0);
    }
}
