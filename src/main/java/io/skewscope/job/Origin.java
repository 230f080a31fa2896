package io.skewscope.job;

import io.skewscope.input.profile.MapRun;
import io.skewscope.model.plan.StagePlan;
import java.util.Optional;

/**
 * Where a stage's keys came from, with the details that only that kind of source has. Commands pass an origin on, and
 * reports describe it.
 */
public sealed interface Origin {
    /** Returns the stage's plan, if an engine provided one. */
    default Optional<StagePlan> stagePlan() {
        return Optional.empty();
    }

    /** The keys were read from a column of files. */
    record Data() implements Origin {}

    /** The job's own map tasks emitted the keys. */
    record Maps(MapRun run) implements Origin {}

    /** Spark counted the keys, for one of a query's stages. */
    record Query(int stageId, String stageName, int allStages, StagePlan plan) implements Origin {
        @Override
        public Optional<StagePlan> stagePlan() {
            return Optional.of(plan);
        }
    }
}
