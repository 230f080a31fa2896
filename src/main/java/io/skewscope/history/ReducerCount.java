package io.skewscope.history;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the number of reducers from a job's totals, in which "Launched reduce tasks" counts attempts. */
final class ReducerCount {
    private ReducerCount() {}

    static @Nullable Integer fromTotals(RunDraft run) {
        Map<Counter, Long> totals = run.totals;
        if (run.cut || run.identity().unsuccessful()) {
            return null;
        }
        // Each reducer fetches one output from each map.
        Long maps = run.plannedMaps != null
                ? Long.valueOf(run.plannedMaps)
                : onceEach(totals, Counter.TOTAL_LAUNCHED_MAPS, Counter.NUM_FAILED_MAPS, Counter.NUM_KILLED_MAPS);
        Long shuffled = totals.get(Counter.SHUFFLED_MAPS);
        Long launched = onceEach(
                totals, Counter.TOTAL_LAUNCHED_REDUCES, Counter.NUM_FAILED_REDUCES, Counter.NUM_KILLED_REDUCES);
        if (launched == null && maps != null && maps > 0 && shuffled != null && shuffled > 0 && shuffled % maps == 0) {
            return (int) Math.min(Integer.MAX_VALUE, shuffled / maps);
        }
        if (launched != null) {
            return (int) Math.min(Integer.MAX_VALUE, launched);
        }
        // Hadoop prints "Spilled Records" after the reducers' counters, so these were not merely cut off.
        boolean mapOnly = "SUCCEEDED".equals(run.status)
                && totals.containsKey(Counter.SPILLED_RECORDS)
                && totals.containsKey(Counter.MAP_OUTPUT_RECORDS)
                && !totals.containsKey(Counter.REDUCE_INPUT_RECORDS)
                && !totals.containsKey(Counter.TOTAL_LAUNCHED_REDUCES);
        return mapOnly ? 0 : null;
    }

    /** The launches, if no task was launched twice. */
    private static @Nullable Long onceEach(
            Map<Counter, Long> totals, Counter launched, Counter failed, Counter killed) {
        return totals.getOrDefault(failed, 0L) == 0 && totals.getOrDefault(killed, 0L) == 0
                ? totals.get(launched)
                : null;
    }
}
