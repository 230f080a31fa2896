package io.skewscope.command.result;

import io.skewscope.engine.Engine;
import io.skewscope.engine.JobDefinition;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Origin;
import org.jspecify.annotations.Nullable;

/**
 * How to give one job another number of reducers.
 *
 * @param flag the option for the job's command line, or null if the job would ignore it
 * @param mayBeMapOnly whether the job has no reducer of its own, and so may need no reduce phase
 */
public record CountSetting(String code, @Nullable String flag, boolean mayBeMapOnly) {

    public static CountSetting of(Engine engine, int count) {
        return new CountSetting(engine.countInCode(count), engine.countAsFlag(count), false);
    }

    public static CountSetting of(CountedStage stage, int count) {
        Engine engine = stage.spec().engine();
        Origin origin = stage.input().facts().origin();
        if (origin.stagePlan().filter(plan -> !plan.followsTheSetting()).isPresent()) {
            return new CountSetting("repartition(" + count + ", ...)", null, false);
        }
        if (!(origin instanceof Origin.Maps)) {
            return of(engine, count);
        }
        JobDefinition.Lookup job = name -> stage.properties().peek(name).orElse(null);
        return new CountSetting(
                JobDefinition.isStreaming(job) ? "-numReduceTasks " + count : engine.countInCode(count),
                job.get(JobDefinition.TAKES_COUNT_AS_FLAG) == null ? null : engine.countAsFlag(count),
                job.get(JobDefinition.HAS_NO_REDUCER) != null);
    }
}
