package io.skewscope.job.jar.task;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.ReducerState;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.job.ReducerFindings;
import io.skewscope.job.jar.child.ChildFailure;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.MergeTest;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.job.jar.sample.StateTest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Runs a job's reducer on samples of its real groups, within a budget of time. */
final class ReducerStudy {
    /** The trials are sized to take this long, or a tenth of the maps' time if that is more. */
    private static final Duration TIMING_BUDGET = Duration.ofMillis(3900);

    /** How much longer a reducer that answers is waited for, so that a busy machine changes no verdict. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final JobFiles job;
    private final JobConf conf;
    private final Set<ReducerFindings.Question> questions;
    private final CompletableFuture<Optional<TimedReducer>> timing = new CompletableFuture<>();
    private final CountDownLatch sampled = new CountDownLatch(1);
    private volatile boolean hasAnswered;
    private volatile boolean disagreed;
    private volatile ReducerState state = ReducerState.UNKNOWN;
    private volatile Operation.@Nullable Sampled operation;

    ReducerStudy(JobFiles job, JobConf conf, Set<ReducerFindings.Question> questions) {
        this.job = job;
        this.conf = conf;
        this.questions = questions;
    }

    /** A reducer that overruns is left running on its thread, so the caller must end the JVM. */
    ReducerFindings run(RecordLogs logs, Duration timeOfMaps) throws InterruptedException {
        job.guard().runsOnSamples();
        Duration budget = Collections.max(List.of(TIMING_BUDGET, timeOfMaps.dividedBy(10)));
        Thread study = new Thread(() -> answer(logs, budget), "reducer");
        study.start();
        Duration patience = budget;
        if (sampled.await(budget.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS)) {
            study.join(budget.toMillis());
        }
        if (hasAnswered || !questions.equals(Set.of(ReducerFindings.Question.COST))) {
            patience = budget.plus(GRACE);
            study.join(GRACE.toMillis());
        }
        Optional<TimedReducer> timed = Optional.empty();
        Message failure;
        try {
            timed = timing.get(0, TimeUnit.NANOSECONDS);
            failure = disagreed
                    ? Message.of("Its trials on the same records took very different times.")
                    : Message.of("No group could be sampled.");
        } catch (ExecutionException e) {
            failure = ChildFailure.of("On a sample of its groups, it", e, "A whole group may not do that.")
                    .message();
        } catch (TimeoutException e) {
            failure = Message.of(
                    "A few small groups took it more than %s.", Figures.duration(patience.toMillis() / 1000.0));
        }
        boolean lacksTiming = timed.isEmpty() && questions.contains(ReducerFindings.Question.COST);
        return new ReducerFindings(timed.orElse(null), operation, state, lacksTiming ? failure : null);
    }

    private void answer(RecordLogs logs, Duration budget) {
        long deadline = System.nanoTime() + budget.toNanos();
        try (SampleReducer reducer = new SampleReducer(job, conf)) {
            GroupSample sample = reducer.sample(logs);
            sampled.countDown();
            if (sample.hotRecords() > 0) {
                time(reducer, sample, deadline);
                test(reducer, sample);
            }
            timing.complete(Optional.empty());
        } catch (Throwable e) {
            timing.completeExceptionally(e);
        } finally {
            sampled.countDown();
        }
    }

    private void time(SampleReducer reducer, GroupSample sample, long deadline) {
        try {
            if (questions.contains(ReducerFindings.Question.COST)) {
                Optional<TimedReducer> timed =
                        new ReducerTimer(reducer, sample, conf, deadline).measure(() -> hasAnswered = true);
                disagreed = timed.isEmpty();
                timing.complete(timed);
            }
        } catch (Exception e) {
            timing.completeExceptionally(e);
        }
    }

    private void test(SampleReducer reducer, GroupSample sample) throws Exception {
        if (questions.contains(ReducerFindings.Question.STATE)) {
            state = StateTest.of(sample, new FreshTasks(job, conf));
        }
        if (questions.contains(ReducerFindings.Question.MERGING)) {
            operation = MergeTest.of(sample, reducer, reducer.mappers());
        }
    }
}
