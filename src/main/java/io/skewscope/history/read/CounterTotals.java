package io.skewscope.history.read;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.model.load.TaskMetrics;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the reducers' counters against the job's totals, and that their sums stay within the supported limits. */
final class CounterTotals {
    private static final double MOST_BYTES = Long.MAX_VALUE / 4.0;

    private CounterTotals() {}

    static void review(RunBuilder run) {
        double records = sum(run, TaskMetrics::records);
        if (records > TypedNumbers.MAX_WHOLE
                || sum(run, TaskMetrics::bytes) > MOST_BYTES
                || sum(run, TaskMetrics::outputRows) > MOST_BYTES) {
            throw new UserException(
                    run.source + ": the totals pass the limit of 10^15 records or 2 EB. Check the numbers.");
        }
        Long emitted = run.totals.get(HadoopCounter.MAP_OUTPUT_RECORDS);
        long combined = run.totals.getOrDefault(HadoopCounter.COMBINE_INPUT_RECORDS, 0L);
        Long left = combined == 0 ? Long.valueOf(0) : run.totals.get(HadoopCounter.COMBINE_OUTPUT_RECORDS);
        Long read = run.totals.get(HadoopCounter.REDUCE_INPUT_RECORDS);
        if (emitted != null
                && left != null
                && read != null
                && read == records
                && run.hasLoads()
                && !run.cut
                && !run.identity().unsuccessful()
                && emitted - combined + left > read) {
            recount(run, emitted - combined + left, read);
        }
    }

    /**
     * Corrects the reducers' record counts, since the old API counts a value only when the reducer reads it. If each
     * reducer spilled its input exactly once, its spilled records are the true count.
     */
    private static void recount(RunBuilder run, long sent, long read) {
        boolean spillsTell = sum(run, TaskMetrics::spilledRecords) == (double) sent;
        run.tasks()
                .forEach(task -> task.counters = TaskMetrics.ofCounters(
                        spillsTell ? task.counters.spilledRecords() : null,
                        task.counters.keys(),
                        task.counters.bytes(),
                        task.counters.spilledRecords()));
        run.totals.put(HadoopCounter.REDUCE_INPUT_RECORDS, sent);
        run.warnings.add(Warning.of(
                "The reducers counted %s of the %s that they were sent, as the old API does where they leave values unread. So %s.",
                Figures.exact(read),
                Figures.count((double) sent, "record"),
                spillsTell
                        ? "each one's records are taken from its spills, which add up"
                        : "they are judged by bytes"));
    }

    private static double sum(RunBuilder run, Function<TaskMetrics, @Nullable Long> figure) {
        return run.tasks().stream()
                .mapToDouble(task -> (double) requireNonNullElse(figure.apply(task.counters), 0L))
                .sum();
    }
}
