package io.skewscope.job.jar.task;

import io.skewscope.engine.JobDefinition;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.job.jar.sample.CostFit;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.job.jar.sample.Trial;
import io.skewscope.model.load.GroupCost;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** Times a job's reducer on real groups of growing size, and measures what it holds. */
final class ReducerTimer {
    /** Trials grow until one takes this long, which is far above the clock's noise. */
    private static final double ENOUGH_SECONDS = 0.06;

    private static final Duration LONGEST_TRIAL = Duration.ofMillis(400);
    private static final int FIRST_RECORDS = 64;
    private static final int MOST_GROWTH = 16;

    /** The last trial takes this share of the time that the whole hot group would, up to {@link #LONG_SECONDS}. */
    private static final double LONG_SHARE = 0.2;

    private static final double LONG_SECONDS = 0.8;
    private static final double SUSPECT_SECONDS = 0.6;

    /** A trial must have this many times the records of another to say more than it. */
    private static final double LEAST_STEP = 2;

    /** A trial is repeated only if this many times its time is left. */
    private static final double REPEAT_MARGIN = 1.5;

    /** Two trials of one input may differ by this factor. */
    private static final double MOST_DISAGREEMENT = 4;

    private static final int MOST_RECORDS = 1_000_000;

    /** The last trial may hold this share of the heap. */
    private static final double HEAP_SHARE = 0.25;

    private final SampleReducer reducer;
    private final GroupSample sample;
    private final JobConf conf;
    private final long deadline;

    /** The first task, which loads the reducer's classes. It has no input. */
    private final Trial cold;

    private final SampleReducer.Input nothing;
    private Trial empty;
    private final List<Trial> measured = new ArrayList<>();

    private record Series(SampleReducer.Input input, Trial last) {}

    /** The deadline is on the clock of {@link System#nanoTime}. */
    ReducerTimer(SampleReducer reducer, GroupSample sample, JobConf conf, long deadline) throws Exception {
        this.reducer = reducer;
        this.sample = sample;
        this.conf = conf;
        this.deadline = deadline;
        nothing = reducer.write(List.of());
        cold = reducer.time(nothing, LONGEST_TRIAL);
        empty = reducer.time(nothing, LONGEST_TRIAL).best(cold);
    }

    private double secondsLeft() {
        return (deadline - System.nanoTime()) / 1e9;
    }

    /** Returns empty if the trials disagree. {@code answered} is told once the reducer has got through its first small group. */
    Optional<TimedReducer> measure(Runnable answered) throws Exception {
        reducer.time(hotGroup(Math.min(FIRST_RECORDS, sample.hotRecords())), LONGEST_TRIAL);
        answered.run();
        // On a busy machine the reducer may be compiled only after its first trials.
        Optional<TimedReducer> first = round();
        return first.isPresent() ? first : round();
    }

    private Optional<TimedReducer> round() throws Exception {
        measured.clear();
        Series hot = grow(sample.hotRecords(), records -> List.of(sample.hot(records)));
        Trial others = sample.typicalRecords() == 0 ? null : net(grow(sample.typicalRecords(), sample::typical).last);
        // The first trials ran before the reducer was compiled, so the largest is run again beside a quarter of it.
        SampleReducer.Input whole = hot.last.records() < hot.input.records() ? hotGroup(hot.last.records()) : hot.input;
        Trial small = reducer.time(hotGroup(whole.records() / 4.0), LONGEST_TRIAL);
        Trial large = reducer.time(whole, LONGEST_TRIAL.multipliedBy(2)).best(hot.last);
        empty = empty.best(reducer.time(nothing, LONGEST_TRIAL));
        TimedReducer timed = fitted(whole, small, large, others);
        // One slow trial is a pause, which the fit has not taken in.
        for (int tries = 0; tries < 2; tries++) {
            if (repeats(whole, large)) {
                return Optional.of(timed);
            }
        }
        return Optional.empty();
    }

    /** Runs a trial again, and returns whether each record took about as long. */
    private boolean repeats(SampleReducer.Input input, Trial earlier) throws Exception {
        Trial again = reducer.time(input, LONGEST_TRIAL.multipliedBy(2));
        double ratio = again.seconds() / again.records() / (earlier.seconds() / earlier.records());
        return Math.max(again.seconds(), earlier.seconds()) < ENOUGH_SECONDS / 2
                || Math.max(ratio, 1 / ratio) <= MOST_DISAGREEMENT;
    }

    private TimedReducer fitted(SampleReducer.Input whole, Trial small, Trial large, @Nullable Trial others)
            throws Exception {
        TimedReducer.Heap heap = JobDefinition.isStreaming(conf::get) ? null : heap(reducer.heldPerRecord(whole));
        double held = heap == null ? 0 : heap.bytesPerRecord();
        Stream.of(others, net(small), net(large)).flatMap(Stream::ofNullable).forEach(measured::add);

        double records = recordsOfLongTrial(net(small), net(large), held);
        if (records < LEAST_STEP * large.records()) {
            return timed(CostFit.linear(net(small), net(large), others, held), heap);
        }
        SampleReducer.Input longInput = hotGroup(records);
        Duration longest = Duration.ofMillis((long) (1500 * LONG_SECONDS));
        Trial last = reducer.time(longInput, longest);
        if (CostFit.exponent(net(large), net(last)) >= CostFit.SUSPECT_EXPONENT) {
            Trial quarter = reducer.time(hotGroup(last.records() / 4), longest);
            if (CostFit.isSurelySteep(quarter, net(last)) && secondsLeft() > REPEAT_MARGIN * last.seconds()) {
                last = last.best(reducer.time(longInput, longest));
            }
            if (CostFit.isSurelySteep(quarter, net(last))) {
                measured.addAll(List.of(net(quarter), net(last)));
                return timed(CostFit.steep(net(quarter), net(last), others), heap);
            }
        }
        measured.add(net(last));
        return timed(CostFit.linear(net(large), net(last), others, held), heap);
    }

    /**
     * Sizes the last trial, which averages the noise, and meets the caches and the collector as the real group will.
     * A cost that may be steep always gets one, since only a long trial can show that.
     */
    private double recordsOfLongTrial(Trial small, Trial large, double heldBytes) {
        boolean isSuspect = CostFit.exponent(small, large) >= CostFit.SUSPECT_EXPONENT;
        double wanted =
                isSuspect ? SUSPECT_SECONDS : LONG_SHARE * large.seconds() * sample.hotGroupRecords() / large.records();
        double growth = Math.min(wanted, Math.min(LONG_SECONDS, secondsLeft() / 2)) / large.seconds();
        return Math.min(
                large.records() * (isSuspect ? Math.max(LEAST_STEP, Math.sqrt(growth)) : growth),
                Math.min(
                        MOST_RECORDS, HEAP_SHARE * (double) Runtime.getRuntime().maxMemory() / Math.max(1, heldBytes)));
    }

    private Trial net(Trial trial) {
        return trial.less(empty);
    }

    private SampleReducer.Input hotGroup(double records) throws IOException {
        return reducer.write(List.of(sample.hot((int) records)));
    }

    private TimedReducer timed(GroupCost cost, TimedReducer.@Nullable Heap heap) {
        List<TimedReducer.Point> points = measured.stream()
                .map(trial -> new TimedReducer.Point(
                        trial.records() / trial.groupSizes().size(),
                        trial.seconds() / trial.groupSizes().size()))
                .toList();
        return new TimedReducer(
                cold.seconds(),
                cost.groupSeconds(),
                cost.recordSeconds(),
                cost.growthSeconds(),
                cost.exponent(),
                heap,
                points);
    }

    /** Tries ever more records, until a trial is long enough or there are no more. */
    private Series grow(int available, IntFunction<List<List<Shuffled>>> groups) throws Exception {
        // A reducer that takes long to start needs longer trials to show its rate beside that.
        double enough = Math.min(Math.max(ENOUGH_SECONDS, 3 * empty.seconds()), 0.2);
        for (int records = Math.min(available, FIRST_RECORDS); ; ) {
            SampleReducer.Input input = reducer.write(groups.apply(records));
            Trial trial = reducer.time(input, LONGEST_TRIAL);
            if (net(trial).seconds() >= enough && input.records() < available) {
                // One pause must not end the series at a size too small to show what the reducer holds.
                trial = trial.best(reducer.time(input, LONGEST_TRIAL));
            }
            double seconds = net(trial).seconds();
            if (seconds >= enough || input.records() >= available || trial.records() < input.records()) {
                return new Series(input, trial);
            }
            // The step is sized so that even a quadratic cost overshoots little.
            records = (int) Math.min(
                    available, input.records() * Math.min(MOST_GROWTH, Math.max(2, Math.sqrt(2 * enough / seconds))));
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
