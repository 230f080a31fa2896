package io.skewscope.job.query.spark;

import io.skewscope.job.query.rewrite.Rewrite;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.sandbox.Allowance;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that Skewscope passes to the Spark driver.
 *
 * @param statements the SQL statements, of which the last is planned and the others are run
 * @param variables the values that the user gave for the statements' variables
 */
public record QueryArguments(List<String> statements, Map<String, String> variables, Set<Allowance> allowed, Work work)
        implements Serializable {
    public static final String FILE = "arguments";
    public static final String PROGRESS_FILE = "progress";

    public sealed interface Work extends Serializable {}

    public enum Option {
        /** Count only the stages that read a hash shuffle. */
        ONLY_BY_KEY,

        /** Find how to write remedies for those stages. */
        REWRITE
    }

    /**
     * Counts the query's stages.
     *
     * @param stage the number of the only stage to count, or null for all
     * @param partitions a number of partitions, besides the plan's, for which the loads must be exact, or null
     */
    public record Count(@Nullable Integer stage, @Nullable Integer partitions, Set<Option> options) implements Work {
        boolean includesAnyAfter(int id) {
            return (stage == null || stage > id) && !options.contains(Option.ONLY_BY_KEY);
        }

        boolean includes(int id, StageLabel.Kind kind) {
            return (stage == null || stage == id)
                    && (kind == StageLabel.Kind.BY_KEY || !options.contains(Option.ONLY_BY_KEY));
        }
    }

    /**
     * Runs the statements and the changed ones, and compares the results.
     *
     * @param stage the sides of the stage whose tasks are measured
     * @param baseline the settings that only the run without the remedy gets
     */
    public record Compare(List<String> changed, List<Rewrite.Side> stage, Map<String, String> baseline)
            implements Work {}
}
