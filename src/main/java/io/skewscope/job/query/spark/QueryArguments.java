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
 * @param onlyByKey whether to count only the stages that read a hash shuffle
 * @param partitions a number of partitions, besides the plan's, for which the loads must be exact, or null
 */
public record QueryArguments(
        List<String> statements,
        @Nullable Integer stage,
        boolean onlyByKey,
        @Nullable Integer partitions,
        Set<Allowance> allowed)
        implements Serializable {
    public static final String FILE = "arguments";
    public static final String PROGRESS_FILE = "progress";

    public boolean includes(int id, StageLabel.Kind kind) {
        return (stage == null || stage == id) && (!onlyByKey || kind == StageLabel.Kind.BY_KEY);
    }
}
