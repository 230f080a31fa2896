package io.skewscope.job;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.engine.Engine;
import io.skewscope.model.plan.StagePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way to specify a job: by its data, its jar or its query. A command asks what it needs, and a source that can't tell returns itself. */
public interface JobSource {
    /**
     * Opens the job, doing only the work needed to find its stages, so that mistakes show before the slow counting.
     *
     * @param reducers the number of reducers that the user requested, or null
     */
    Job open(@Nullable Integer reducers, Workspace workspace);

    /** Returns a source that need not count the stages which no partitioner of keys feeds, such as a query's sort. */
    default JobSource withOnlyKeyedStages() {
        return this;
    }

    /** Returns a source that also times the job's reducers, if it has them. */
    default JobSource timingReducers() {
        return this;
    }

    /** Returns a source that also finds out whether the job's result depends on its number of reducers. */
    default JobSource forCounts() {
        return this;
    }

    /** Returns a source that also finds out which remedies its stages allow, and how to write them. */
    default JobSource forRemedies() {
        return this;
    }

    /** Returns the same job with another text. Only a job whose remedies change a text of its own is asked. */
    default JobSource changedTo(String text) {
        throw new IllegalStateException("this job has no text");
    }

    /** Returns a source for the same job that takes the settings which the user did not give from a real run. */
    JobSource withSettingsFrom(KnownRun run);

    /** Returns the reason why this source can't reproduce the run's keys, or empty if there is none. */
    default Optional<Warning> unfitFor(KnownRun run) {
        return Optional.empty();
    }

    /** Returns the paths that a suggested command should name as its input. */
    default List<String> inputs() {
        return List.of();
    }

    /** Where the keys of a profile are counted. */
    enum Counting {
        LOCAL,
        MAPREDUCE
    }

    /** Returns a source that finds out all that a profile holds. */
    default JobSource forProfile(Counting where) {
        if (where != Counting.LOCAL) {
            throw new UserException("Spark counts its own keys, wherever it runs. Leave out %s.", Setting.ENGINE);
        }
        return withOnlyKeyedStages();
    }

    /** Returns whether a second profile would be the same, byte for byte, as long as the input is. */
    default boolean hasRepeatableProfile() {
        return false;
    }

    /** Counts the keys of the job's worst stage and passes them to {@code save}. They are valid only until that returns. */
    default <R> R profile(Counting where, Workspace workspace, Function<ProfiledKeys, R> save) {
        try (Job job = forProfile(where).open(null, workspace)) {
            Stage worst = job.worstKeyedStage();
            List<Warning> warnings = new ArrayList<>(job.warnings());
            if (job.stages().size() > 1) {
                warnings.add(Warning.of(
                        "The profile holds stage %s of %s, the worst. %s saves another.",
                        worst.label().id(), job.stages().size(), Setting.STAGE));
            }
            return save.apply(worst.profile(where).warning(warnings));
        }
    }

    /** What a real run reveals about its job. Whatever the run lacks is null. */
    record KnownRun(
            Engine engine,
            @Nullable String jobName,
            @Nullable Long records,
            Map<String, String> properties,
            @Nullable Long maps,
            boolean hadCombiner,
            @Nullable StagePlan plan) {
        /**
         * Rejects the run unless it used the one engine that can run the source. {@code kindOfJob} is a phrase for the
         * error message, such as "a MapReduce job".
         */
        public void requireEngine(Engine needed, Setting source, String kindOfJob) {
            if (!engine.is(needed)) {
                throw new UserException(
                        "%s is %s, and this run is not one. Pass its input with %s instead.",
                        source, kindOfJob, Setting.DATA);
            }
        }
    }
}
