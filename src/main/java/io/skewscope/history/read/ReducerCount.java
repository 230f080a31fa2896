package io.skewscope.history.read;

import io.skewscope.history.run.HadoopCounter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the number of reducers from a job's totals, in which "Launched reduce tasks" counts attempts. */
final class ReducerCount {
    private ReducerCount() {}

    static @Nullable Integer fromTotals(RunBuilder run) {
        Map<HadoopCounter, Long> totals = run.totals;
        if (run.cut || run.identity().unsuccessful()) {
            return null;
        }
        // Each reducer fetches one output from each map.
        Long maps = run.plannedMaps != null
                ? Long.valueOf(run.plannedMaps)
                : onceEach(
                        totals,
                        HadoopCounter.TOTAL_LAUNCHED_MAPS,
                        HadoopCounter.NUM_FAILED_MAPS,
                        HadoopCounter.NUM_KILLED_MAPS);
        Long shuffled = totals.get(HadoopCounter.SHUFFLED_MAPS);
        Long launched = onceEach(
                totals,
                HadoopCounter.TOTAL_LAUNCHED_REDUCES,
                HadoopCounter.NUM_FAILED_REDUCES,
                HadoopCounter.NUM_KILLED_REDUCES);
        if (launched == null && maps != null && maps > 0 && shuffled != null && shuffled > 0 && shuffled % maps == 0) {
            return (int) Math.min(Integer.MAX_VALUE, shuffled / maps);
        }
        if (launched != null) {
            return (int) Math.min(Integer.MAX_VALUE, launched);
        }
        // Hadoop prints "Spilled Records" after the reducers' counters, so if it is here they were not merely cut off.
        boolean mapOnly = "SUCCEEDED".equals(run.status)
                && totals.containsKey(HadoopCounter.SPILLED_RECORDS)
                && totals.containsKey(HadoopCounter.MAP_OUTPUT_RECORDS)
                && !totals.containsKey(HadoopCounter.REDUCE_INPUT_RECORDS)
                && !totals.containsKey(HadoopCounter.TOTAL_LAUNCHED_REDUCES);
        return mapOnly ? 0 : null;
    }

    /** Returns the number of launches, or null if it is unknown or a task may have been launched twice. */
    private static @Nullable Long onceEach(
            Map<HadoopCounter, Long> totals, HadoopCounter launched, HadoopCounter failed, HadoopCounter killed) {
        return totals.getOrDefault(failed, 0L) == 0 && totals.getOrDefault(killed, 0L) == 0
                ? totals.get(launched)
                : null;
    }
}
