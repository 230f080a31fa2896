package io.skewscope.history.read;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.history.run.JobRun;
import io.skewscope.model.load.Spread;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Collects what the analysis of the reduce phase needs to know about a run's map tasks. */
public final class MapTasks {
    private record Success(double millis, double finish, double records) {}

    private final Map<Integer, Success> firstSuccess = new HashMap<>();

    /** Records a map's success. Times are in milliseconds, and unknown values are negative. */
    public void succeeded(int number, double start, double finish, long inputRecords) {
        if (finish >= 0) {
            firstSuccess.merge(
                    number,
                    new Success(start < 0 ? -1 : finish - start, finish, (double) inputRecords),
                    (a, b) -> a.finish <= b.finish ? a : b);
        }
    }

    boolean isEmpty() {
        return firstSuccess.isEmpty();
    }

    /**
     * Returns the time by which every map had succeeded once, or -1. Some forms show only a map's last success, so a
     * success after a reducer had all its input must be a rerun and is ignored.
     */
    double end(double firstSortFinish) {
        return firstSuccess.values().stream()
                .mapToDouble(Success::finish)
                .filter(finish -> finish <= firstSortFinish)
                .max()
                .orElse(-1);
    }

    JobRun.@Nullable MapPhase summary(@Nullable Integer planned) {
        if (planned == null && isEmpty()) {
            return null;
        }
        int count = Math.max(firstSuccess.size(), requireNonNullElse(planned, 0));
        boolean all = firstSuccess.size() == count;
        return new JobRun.MapPhase(
                count, all ? imbalance(Success::millis) : null, all ? imbalance(Success::records) : null);
    }

    private @Nullable Double imbalance(ToDoubleFunction<Success> figure) {
        double[] figures = firstSuccess.values().stream().mapToDouble(figure).toArray();
        return Arrays.stream(figures).anyMatch(value -> value < 0)
                ? null
                : Spread.of(figures).map(Spread::imbalance).orElse(null);
    }
}
