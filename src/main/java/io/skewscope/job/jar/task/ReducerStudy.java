package io.skewscope.job.jar.task;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.job.jar.child.ChildFailure;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.MergeTest;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.job.measured.ReducerFindings;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Runs a job's reducer on samples of its real groups, within a budget of time. */
final class ReducerStudy {
    /** The study is given up after this long, or after a tenth of the maps' time if that is more. */
    private static final Duration BUDGET = Duration.ofMillis(3900);

    /** Testing whether the reducer merges has its own budget, since only {@code fix} and {@code profile} ask. */
    private static final Duration MERGING_BUDGET = Duration.ofSeconds(4);

    private final JobFiles job;
    private final JobConf conf;
    private final Set<ReducerFindings.Question> questions;
    private volatile @Nullable TimedReducer timing;
    private volatile @Nullable Boolean merges;

    ReducerStudy(JobFiles job, JobConf conf, Set<ReducerFindings.Question> questions) {
        this.job = job;
        this.conf = conf;
        this.questions = questions;
    }

    /** A reducer that overruns is left running on its thread, so the caller must end the JVM. */
    ReducerFindings run(RecordLogs logs, Duration timeOfMaps) {
        job.guard().forbidConnections();
        Duration forTiming = Collections.max(List.of(BUDGET, timeOfMaps.dividedBy(10)));
        Duration budget =
                forTiming.plus(questions.contains(ReducerFindings.Question.MERGING) ? MERGING_BUDGET : Duration.ZERO);
        long deadline = System.nanoTime() + forTiming.toNanos();
        FutureTask<Boolean> study = new FutureTask<>(() -> answer(logs, deadline));
        new Thread(study, "reducer").start();
        Message failure;
        try {
            failure =
                    study.get(budget.toNanos(), TimeUnit.NANOSECONDS) ? null : Message.of("No group could be sampled.");
        } catch (ExecutionException e) {
            failure = ChildFailure.of("On a sample of its groups, it", e, "A whole group may not do that.")
                    .message();
        } catch (TimeoutException | InterruptedException e) {
            failure = Message.of(
                    "A few small groups took it more than %s.", Figures.duration(budget.toMillis() / 1000.0));
        }
        return new ReducerFindings(
                timing, merges, timing == null && questions.contains(ReducerFindings.Question.COST) ? failure : null);
    }

    private boolean answer(RecordLogs logs, long deadline) throws Exception {
        try (SampleReducer reducer = new SampleReducer(job, conf)) {
            GroupSample sample = reducer.sample(logs);
            if (sample.hotRecords() == 0) {
                return false;
            }
            if (questions.contains(ReducerFindings.Question.COST)) {
                timing = new ReducerTimer(reducer, sample, conf, deadline).measure();
            }
            if (questions.contains(ReducerFindings.Question.MERGING)) {
                try {
                    merges = MergeTest.passes(sample, reducer::output);
                } catch (IOException | RuntimeException e) {
                    // A reducer that can't read its own results does not merge them.
                    merges = false;
                }
            }
            return true;
        }
    }
}
