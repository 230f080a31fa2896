package io.skewscope.job.jar.child;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.JobDefinition;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.job.jar.sample.CostFit;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.job.jar.sample.Trial;
import io.skewscope.model.load.GroupCost;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** Times a job's reducer on real groups of growing size, and measures what it holds, within a budget of time. */
public final class ReducerTimer {
    /** Trials grow until one takes this long, which is far above the clock's noise and the compiler's warm-up. */
    private static final double ENOUGH_SECONDS = 0.08;

    private static final Duration LONGEST_TRIAL = Duration.ofMillis(400);

    /** The timing is given up after this long, or after a tenth of the maps' time if that is more. */
    private static final Duration BUDGET = Duration.ofMillis(3800);

    private static final int FIRST_RECORDS = 64;
    private static final int MOST_GROWTH = 16;

    /** A steep cost changes the verdict, so it is believed only if it survives so many repeats. */
    private static final int REPEATS_IF_STEEP = 2;

    /** The timing, or else why there is none. */
    public record Outcome(
            @Nullable TimedReducer reducer, @Nullable Message failure) implements Serializable {
        public static final Outcome NOT_TRIED = new Outcome(null, null);
    }

    private final JobFiles job;
    private final JobConf conf;
    private final RecordLogs logs;
    private final Duration budget;
    private final long start = System.nanoTime();

    ReducerTimer(JobFiles job, JobConf conf, RecordLogs logs, Duration timeOfMaps) {
        this.job = job;
        this.conf = conf;
        this.logs = logs;
        budget = Collections.max(List.of(BUDGET, timeOfMaps.dividedBy(10)));
    }

    /** A reducer that overruns is left running on its thread, so the caller must end the JVM. */
    Outcome run() {
        job.guard().forbidConnections();
        FutureTask<Outcome> timing = new FutureTask<>(() -> {
            try (SampleReducer reducer = new SampleReducer(job, conf)) {
                GroupSample sample = reducer.sample(logs);
                return sample.hotRecords() == 0
                        ? new Outcome(null, Message.of("No group could be sampled."))
                        : new Outcome(measure(reducer, sample), null);
            }
        });
        new Thread(timing, "reducer").start();
        try {
            return timing.get(budget.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            return new Outcome(
                    null,
                    ChildFailure.of("On a sample of its groups, it", e, "A whole group may not do that.")
                            .message());
        } catch (TimeoutException | InterruptedException e) {
            return new Outcome(
                    null,
                    Message.of(
                            "A few small groups took it more than %s.", Figures.duration(budget.toMillis() / 1000.0)));
        }
    }

    /** Returns whether half of the budget is left, beyond which only the trials that a fit needs are run. */
    private boolean hasTime() {
        return System.nanoTime() - start < budget.toNanos() / 2;
    }

    private record Series(SampleReducer.Input input, Trial last) {}

    private TimedReducer measure(SampleReducer reducer, GroupSample sample) throws Exception {
        SampleReducer.Input nothing = reducer.write(List.of());
        Trial cold = reducer.time(nothing, LONGEST_TRIAL);
        Trial empty = reducer.time(nothing, LONGEST_TRIAL).best(cold);
        Series hot = grow(reducer, empty, sample.hotRecords(), records -> List.of(sample.hot(records)));
        Series others =
                sample.typicalRecords() == 0 ? null : grow(reducer, empty, sample.typicalRecords(), sample::typical);
        // The first trials ran before the reducer was compiled, so the largest is run again beside a quarter of it.
        SampleReducer.Input whole = hot.last.records() < hot.input.records()
                ? reducer.write(List.of(sample.hot((int) hot.last.records())))
                : hot.input;
        SampleReducer.Input quarter = reducer.write(List.of(sample.hot(whole.records() / 4)));
        Trial large = hot.last;
        Trial small = reducer.time(quarter, LONGEST_TRIAL);
        for (int repeat = 0;
                hasTime() && (repeat == 0 || (repeat < REPEATS_IF_STEEP && isSteep(small, large, empty)));
                repeat++) {
            large = reducer.time(whole, LONGEST_TRIAL.multipliedBy(2)).best(large);
            small = reducer.time(quarter, LONGEST_TRIAL).best(small);
        }
        Trial usual = others == null ? null : others.last.less(empty);
        GroupCost cost = CostFit.of(small.less(empty), large.less(empty), usual);
        List<TimedReducer.Point> points = Stream.of(usual, small.less(empty), large.less(empty))
                .flatMap(Stream::ofNullable)
                .map(trial -> new TimedReducer.Point(
                        trial.records() / trial.groupSizes().size(),
                        trial.seconds() / trial.groupSizes().size()))
                .toList();
        TimedReducer.Heap heap = JobDefinition.isStreaming(conf::get) ? null : heap(reducer.heldPerRecord(whole));
        return new TimedReducer(
                cold.seconds(),
                cost.groupSeconds(),
                cost.recordSeconds(),
                cost.growthSeconds(),
                cost.exponent(),
                heap,
                points);
    }

    private static boolean isSteep(Trial small, Trial large, Trial empty) {
        return CostFit.exponent(small.less(empty), large.less(empty)) >= GroupCost.STEEP;
    }

    /** Tries ever more records, until a trial is long enough or there are no more. */
    private Series grow(SampleReducer reducer, Trial empty, int available, IntFunction<List<List<Shuffled>>> groups)
            throws Exception {
        // A reducer that takes long to start needs longer trials to show its rate beside that.
        double enough = Math.min(Math.max(ENOUGH_SECONDS, 3 * empty.seconds()), 0.2);
        for (int records = FIRST_RECORDS; ; ) {
            SampleReducer.Input input = reducer.write(groups.apply(records));
            Trial trial = reducer.time(input, LONGEST_TRIAL);
            double seconds = trial.less(empty).seconds();
            if (seconds >= enough || input.records() >= available || trial.records() < input.records() || !hasTime()) {
                return new Series(input, trial);
            }
            // The step is sized so that even a quadratic cost overshoots little.
            records = (int) Math.min(
                    available, input.records() * Math.min(MOST_GROWTH, Math.max(2, Math.sqrt(1.5 * enough / seconds))));
        }
    }

    private TimedReducer.Heap heap(double bytesPerRecord) {
        boolean isSet = conf.getInt(MRJobConfig.REDUCE_MEMORY_MB, -1) > 0
                || Stream.of(MRJobConfig.REDUCE_JAVA_OPTS, "mapred.child.java.opts")
                        .anyMatch(name -> conf.get(name, "").contains("-Xmx"));
        return new TimedReducer.Heap(
                bytesPerRecord,
                (long) JobConf.parseMaximumHeapSizeMB(conf.getTaskJavaOpts(TaskType.REDUCE)) << 20,
                isSet);
    }
}
