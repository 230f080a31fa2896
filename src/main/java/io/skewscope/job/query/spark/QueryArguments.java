package io.skewscope.job.query.spark;

import io.skewscope.base.guard.Allowance;
import io.skewscope.model.plan.StageLabel;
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
 * @param changed the statements under a remedy, for a proof
 */
public record QueryArguments(
        List<String> statements,
        @Nullable Integer stage,
        Purpose purpose,
        @Nullable Integer partitions,
        Set<Allowance> allowed,
        List<String> changed)
        implements Serializable {
    public enum Purpose {
        /** Count every stage. */
        JUDGE,
        /** Count the stages that read a hash shuffle. */
        COUNT_KEYS,
        /** Count those stages, and find how to write remedies for them. */
        REWRITE,
        /** Run the statements and the changed ones, and compare the results. */
        PROVE
    }

    public static final String FILE = "arguments";
    public static final String PROGRESS_FILE = "progress";

    public boolean includes(int id, StageLabel.Kind kind) {
        return (stage == null || stage == id) && (purpose == Purpose.JUDGE || kind == StageLabel.Kind.BY_KEY);
    }
}
