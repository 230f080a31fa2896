package io.skewscope.history.run;

import io.skewscope.base.error.Warning;
import io.skewscope.model.load.LoadUnit;
import java.util.List;

/** A warning about the numbers taken from a real run. Each {@code source} is the name of the dump. */
public sealed interface RunWarning extends Warning {
    enum Limitation implements RunWarning {
        COMBINER_HIDES_SKEW,
        HIDDEN_ATTEMPTS,
        NO_MAP_TIMES,
        UNFINISHED_LOG,
        RENUMBERED_TASKS,
        PARTIAL_STAGE,
        COMPACTED_LOG,
        PYTHON_BATCHES,
        RDD_IS_UNRECORDED,
        UNRECORDED,
        COLLECTED_LISTS,
        ROUNDED_CELLS,
        MAY_BE_ONE_PAGE,
        ABSENT_ARE_EMPTY
    }

    record Cut(String source) implements RunWarning {}

    record EndsInCounter(String source) implements RunWarning {}

    /** The dump has only some tasks' REST replies, which could cover any part of the job. */
    record Fragment(String source) implements RunWarning {}

    record Unsuccessful(String status) implements RunWarning {}

    record MissingLoads(String source, LoadUnit unit, int partitions, int first) implements RunWarning {}

    record TotalDiffers(long sum, long stated) implements RunWarning {}

    record UnreadValues(long read, long sent, boolean spillsTell) implements RunWarning {}

    record PartialTable(String source, String why) implements RunWarning {}

    record NoStartTimes(String source, int slots) implements RunWarning {}

    record UnreadConfiguration(String reason) implements RunWarning {}

    record MissingLogFile(String nextFile) implements RunWarning {}

    record DamagedLog(String place) implements RunWarning {}

    record UnplacedRetries(int tasks) implements RunWarning {}

    record RowsPassedOver(String source, int rows) implements RunWarning {}

    record UnusedColumns(String source, List<String> names) implements RunWarning {}

    record UnionTasks(int tasks, boolean renumbers) implements RunWarning {}

    record StillRunning(int partition, int tasks) implements RunWarning {}
}
