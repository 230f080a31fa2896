package io.skewscope.job;

import io.skewscope.input.profile.MapRun;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.model.plan.Multiplier;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stage's keys came from, with the details that only that kind of source has. Commands pass an origin on, and
 * reports describe it.
 */
public sealed interface Origin {
    /** Returns the stage's plan, if an engine provided one. */
    default Optional<StagePlan> stagePlan() {
        return Optional.empty();
    }

    /** Returns whether the keys are from a run's recording, which only estimates how many there are. */
    default boolean isRecorded() {
        return false;
    }

    /** Returns what running the job's own reducer showed. */
    default ReducerFindings reducer() {
        return ReducerFindings.NONE;
    }

    default Optional<TimedReducer> timedReducer() {
        return Optional.ofNullable(reducer().timing());
    }

    /** The keys were read from a column of files. */
    record Data() implements Origin {}

    /** The job's own map tasks emitted the keys. The job's number in its chain is null in a profile. */
    record Maps(
            MapRun run, @Nullable Integer number, @Override ReducerFindings reducer) implements Origin {}

    /** Spark counted the keys, for one of a query's stages, or recorded the heavy ones in a real run. */
    record Query(
            StageLabel stage,
            int allStages,
            StagePlan plan,
            StageSummary.Work maps,
            @Nullable Multiplier multiplier,
            @Override boolean isRecorded)
            implements Origin {
        @Override
        public Optional<StagePlan> stagePlan() {
            return Optional.of(plan);
        }
    }
}
