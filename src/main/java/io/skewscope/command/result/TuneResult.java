package io.skewscope.command.result;

import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.advice.tune.LoadModel;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.model.time.TimeRange;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code tune}.
 *
 * @param assumptions null where the job was sized without its keys
 * @param whyKept why another count than the job's own would change its result, or null
 * @param gatedImbalance the whole job's imbalance at that count, if that was asked for and is known
 */
public record TuneResult(
        Engine engine,
        CountSetting setting,
        CountAdvice advice,
        LoadModel.Size size,
        Pricing pricing,
        @Nullable TimeRange range,
        @Nullable Assumptions assumptions,
        @Nullable Message whyKept,
        @Override OptionalDouble gatedImbalance,
        @Nullable NextStep next,
        List<Warning> warnings)
        implements Result {

    public Candidate recommended() {
        return advice.outcome().recommended();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
