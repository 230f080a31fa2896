package io.skewscope.command.result;

import io.skewscope.advice.check.Violation;
import io.skewscope.base.error.Warning;
import io.skewscope.job.InputFacts;
import io.skewscope.model.plan.StageLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code check}.
 *
 * @param input what was read, or null if the user's class failed before the end of the input
 * @param checked what was tried, in a few words each
 */
public record CheckResult(
        String partitioner,
        @Nullable Among among,
        int reducers,
        @Nullable InputFacts input,
        List<Violation> violations,
        List<String> checked,
        List<Warning> warnings)
        implements Result {
    @Override
    public boolean foundFault() {
        return !violations.isEmpty();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }

    /** Which of a job's several stages the result is of. If it has no violations, neither have the others. */
    public record Among(StageLabel stage, int stages) {}
}
