package io.skewscope.job.query.spark;

import io.skewscope.base.guard.Allowance;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that Skewscope passes to the Spark driver.
 *
 * @param statements the SQL statements, of which the last is planned and the others are run
 * @param stage the number of the only stage to count, or null for all
 * @param partitions a number of partitions, besides the plan's, for which the loads must be exact, or null
 */
public record QueryArguments(
        List<String> statements,
        @Nullable Integer stage,
        @Nullable Integer partitions,
        Set<Allowance> allowed) implements Serializable {
    public static final String FILE = "arguments";
    public static final String PROGRESS_FILE = "progress";
}
