package io.skewscope.history.read;

import static java.util.Objects.requireNonNull;

import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.history.run.RunWarning;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.load.TaskMetrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the warnings that apply to every form of dump. */
final class RunReview {
    private RunReview() {}

    static List<RunWarning> of(RunBuilder run, ReducePhase phase) {
        List<RunWarning> warnings = new ArrayList<>();
        if (run.cut && run.warnings.stream().anyMatch(RunWarning.PartialTable.class::isInstance)) {
            return warnings;
        }
        if (run.cut) {
            warnings.add(new RunWarning.Cut(run.source));
        } else if (run.identity().unsuccessful()) {
            warnings.add(new RunWarning.Unsuccessful(requireNonNull(run.status)));
        } else if (run.hasLoads()) {
            int[] missing = phase.reducers().stream()
                    .filter(reducer -> reducer.counters().load(phase.unit()) == null)
                    .mapToInt(Reducer::partition)
                    .toArray();
            if (missing.length > 0) {
                warnings.add(new RunWarning.MissingLoads(run.source, phase.unit(), missing.length, missing[0]));
            }
        }
        Long stated = run.totals.get(HadoopCounter.REDUCE_INPUT_RECORDS);
        phase.all(TaskMetrics::records)
                .map(each -> Math.round(Arrays.stream(each).sum()))
                .filter(sum -> stated != null && !stated.equals(sum))
                .ifPresent(sum -> warnings.add(new RunWarning.TotalDiffers(sum, requireNonNull(stated))));
        Long combined = run.totals.get(HadoopCounter.COMBINE_INPUT_RECORDS);
        if (combined != null && combined > 0) {
            warnings.add(RunWarning.Limitation.COMBINER_HIDES_SKEW);
        }
        if (run.hidesAttempts) {
            warnings.add(RunWarning.Limitation.HIDDEN_ATTEMPTS);
        }
        if (phase.timing() != null && run.maps.isEmpty() && run.form == DumpForm.REST) {
            warnings.add(RunWarning.Limitation.NO_MAP_TIMES);
        }
        return warnings;
    }
}
