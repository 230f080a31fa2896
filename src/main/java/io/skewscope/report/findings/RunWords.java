package io.skewscope.report.findings;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.history.run.RunWarning;

/** Puts warnings about a real run's dump into words. */
final class RunWords {
    private RunWords() {}

    static Message of(RunWarning warning) {
        if (warning instanceof RunWarning.Limitation plain) {
            return Message.plain(of(plain));
        } else if (warning instanceof RunWarning.Cut cut) {
            return Message.of(
                    "%s is cut short, or the job had not finished. Fetch it again after the job's end.", cut.source());
        } else if (warning instanceof RunWarning.EndsInCounter cut) {
            return Message.of("%s ends right after a counter's digits, which may be cut short.", cut.source());
        } else if (warning instanceof RunWarning.Fragment part) {
            return Message.of(
                    "%s has neither the job's reply nor its list of tasks, so reducers may be missing.", part.source());
        } else if (warning instanceof RunWarning.Unsuccessful ended) {
            return Message.of(
                    "The job's status is %s, so its totals are partial and are left out.",
                    Printable.escaped(ended.status()));
        } else if (warning instanceof RunWarning.MissingLoads missing) {
            return Message.of(
                    "%s lacks the %s of %s, first of number %s. Partitions count from 0.",
                    missing.source(),
                    Labels.of(missing.unit()),
                    Figures.count(missing.partitions(), "partition"),
                    missing.first());
        } else if (warning instanceof RunWarning.TotalDiffers total) {
            return Message.of(
                    "The reducers' records add up to %s, but the job's total is %s. The reducers' own figures are"
                            + " used.",
                    Figures.exact(total.sum()), Figures.exact(total.stated()));
        } else if (warning instanceof RunWarning.UnreadValues values) {
            return Message.of(
                    "The reducers counted %s of the %s that they were sent, as the old API does where they leave values unread. So %s.",
                    Figures.exact(values.read()),
                    Figures.count((double) values.sent(), "record"),
                    values.spillsTell()
                            ? "each one's records are taken from its spills, which add up"
                            : "they are judged by bytes");
        } else if (warning instanceof RunWarning.PartialTable table) {
            return Message.of(
                    "%s is not the whole table: %s. Show every row, and copy it again.", table.source(), table.why());
        } else if (warning instanceof RunWarning.UnreadConfiguration unread) {
            return Message.of("%s. Hadoop's default partitioner and Text keys are assumed.", unread.reason());
        }
        return ofLogsAndTables(warning);
    }

    private static Message ofLogsAndTables(RunWarning warning) {
        if (warning instanceof RunWarning.MissingLogFile gap) {
            return Message.of("The log's file before %s is missing, and so may be whole stages.", gap.nextFile());
        } else if (warning instanceof RunWarning.DamagedLog damage) {
            return Message.of("%s: the log is cut or damaged here, so what follows is missing.", damage.place());
        } else if (warning instanceof RunWarning.UnplacedRetries retries) {
            return Message.of(
                    "The stage was retried, and this log does not say which partitions %s had. They are left out.",
                    Figures.count(retries.tasks(), "retried task"));
        } else if (warning instanceof RunWarning.UnionTasks union) {
            return Message.of(
                    "This stage is a union, and %s of it read no shuffle. They are left out%s.",
                    Figures.count(union.tasks(), "task"),
                    union.renumbers() ? ", and the others are numbered from 0" : "");
        } else if (warning instanceof RunWarning.NoStartTimes table) {
            return Message.of(
                    "%s has no start times, so its tasks were scheduled in order on %s (%s).",
                    table.source(), Figures.count(table.slots(), "slot"), Setting.SLOTS);
        } else if (warning instanceof RunWarning.StillRunning stuck) {
            return Message.of(
                    "Partition %s had not finished where the log ends%s.",
                    stuck.partition(),
                    stuck.tasks() > 1 ? ", nor had " + Figures.count(stuck.tasks() - 1, "other") : "");
        } else if (warning instanceof RunWarning.RowsPassedOver rows) {
            return Message.of(
                    "%s: passed over %s of map tasks or totals.", rows.source(), Figures.count(rows.rows(), "row"));
        } else if (warning instanceof RunWarning.UnusedColumns columns) {
            return Message.of(
                    "%s: these columns were not used: %s. Read are records, keys, bytes, seconds, start, finish,"
                            + " host and state.",
                    columns.source(), Printable.list(columns.names()));
        }
        throw WarningWords.unworded(warning);
    }

    private static String of(RunWarning.Limitation warning) {
        return switch (warning) {
            case COMBINER_HIDES_SKEW ->
                "A combiner merged records before the reducers counted them, which hides skew: the keys may be far"
                        + " more uneven than these loads.";
            case HIDDEN_ATTEMPTS ->
                "This form shows one attempt of each task, not always the successful one, so some times are"
                        + " unknown. The .jhist, or Tez's history of attempts, has them all.";
            case NO_MAP_TIMES ->
                "The map tasks' times are missing (tasks?type=m), so the reducers' times include their wait for"
                        + " the maps.";
            case UNFINISHED_LOG -> "The event log is unfinished, so later stages are missing.";
            case RENUMBERED_TASKS ->
                "Adaptive execution merged or split this stage's partitions, so these are its tasks, not hash"
                        + " partitions.";
            case COMPACTED_LOG ->
                "The log is compacted: Spark has dropped its finished jobs, and a worse stage may be among them.";
            case PYTHON_BATCHES ->
                "PySpark shuffles an RDD's records in batches, and counts those. So this stage is judged by bytes.";
            case RDD_IS_UNRECORDED ->
                "This stage's keys are unrecorded, since the recorder can't see an RDD's shuffles.";
            case UNRECORDED ->
                "This stage's keys are unrecorded, although the run had the recorder. If that was switched off, a line in Spark's own log says why.";
            case COLLECTED_LISTS ->
                "Each map sends a key's collected values as one record, so this stage is judged by bytes.";
            case ROUNDED_CELLS ->
                "Spark's page rounds sizes and times. Its records are exact, and so is all of the event log.";
            case ABSENT_ARE_EMPTY ->
                "A partition that the counts leave out is taken as empty. Any such after the last one listed can't be seen.";
            case MAY_BE_ONE_PAGE ->
                "This may be one page of Spark's list of tasks. Show them all and copy the line that counts them, add ?length=1000000 to taskList, or pass the event log.";
            case PARTIAL_STAGE -> "This stage ran only some of its partitions, as for take() or after a lost executor.";
        };
    }
}
