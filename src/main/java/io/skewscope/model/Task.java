package io.skewscope.model;

import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.time.Attempt;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition's task: a reducer, or a task of a scan.
 *
 * @param run the attempt that succeeded, if its times are known
 * @param wasted the attempts that failed or were killed
 */
public record Task(
        int partition, TaskMetrics counters, @Nullable Attempt run, List<Attempt> wasted, State state) {
    public enum State {
        FINISHED,
        /** The dump shows no end: the task was running, had not started, or is not listed. */
        OPEN,
        /** The task failed for good. */
        FAILED
    }

    public boolean failed() {
        return state == State.FAILED;
    }

    public @Nullable Double seconds() {
        return run == null ? null : run.seconds();
    }

    public Stream<Attempt> attempts() {
        return Stream.concat(wasted.stream(), Stream.ofNullable(run));
    }
}
