package io.skewscope.job;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.model.plan.StagePlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way to give a job: its data, its jar or its query. Commands take any, and can't tell which they have. */
public interface JobSource {
    /**
     * Does only as much as it takes to know the job's stages, so that a mistake is found before the long part.
     *
     * @param reducers the count that the user asked for, or null
     */
    Job open(@Nullable Integer reducers, Workspace workspace);

    /** The same job, with what a real run of it says wherever the user said nothing. */
    JobSource like(KnownRun run);

    /** Why this can't give that run's keys, if it can't. */
    default Optional<Warning> unfitFor(KnownRun run) {
        return Optional.empty();
    }

    /** The paths that a suggested command names as its input. */
    default List<String> inputs() {
        return List.of();
    }

    /** What a real run says of its job. The number of maps and the plan are null where the run does not give them. */
    record KnownRun(
            Engine engine,
            Map<String, String> properties,
            @Nullable Long maps,
            boolean hadCombiner,
            @Nullable StagePlan plan) {
        /** For a source that only one engine can run. The kind of job is a phrase such as "a MapReduce job". */
        public void requireEngine(Engine needed, Setting source, String kindOfJob) {
            if (!engine.is(needed)) {
                throw new UserException(
                        "%s is %s, and this run is not one. Pass its input with %s instead.",
                        source, kindOfJob, Setting.DATA);
            }
        }
    }
}
