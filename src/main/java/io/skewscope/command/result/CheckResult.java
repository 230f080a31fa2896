package io.skewscope.command.result;

import io.skewscope.advice.check.Checked;
import io.skewscope.advice.check.Violation;
import io.skewscope.base.error.Warning;
import io.skewscope.job.InputFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code check}.
 *
 * @param input what was read, or null if the user's class failed before the end of the input
 */
public record CheckResult(
        String partitioner,
        int reducers,
        @Nullable InputFacts input,
        List<Violation> violations,
        List<Checked> checked,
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
}
