package io.skewscope.job.query.spark;

import io.skewscope.base.guard.Allowance;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the driver is to do.
 *
 * @param statements the last is planned, and the others are run
 * @param stage the one to count, or null for all
 * @param partitions a count that must come out exact besides the plan's, or null
 */
public record QueryArguments(
        List<String> statements,
        @Nullable Integer stage,
        @Nullable Integer partitions,
        Set<Allowance> allowed) implements Serializable {
    public static final String FILE = "orders";
    public static final String PROGRESS_FILE = "progress";
}
