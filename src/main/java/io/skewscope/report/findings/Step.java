package io.skewscope.report.findings;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Shell;
import io.skewscope.command.result.NextStep;
import io.skewscope.report.words.Syntax;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The next step in words: a command to paste, or else a sentence. */
public record Step(String text, boolean isCommand) {
    public static Optional<Step> of(@Nullable NextStep next, Syntax syntax) {
        return next == null ? Optional.empty() : Optional.of(worded(next, syntax));
    }

    private static Step worded(NextStep next, Syntax syntax) {
        if (next instanceof NextStep.Instruction plain) {
            return new Step(sentence(plain, syntax), false);
        } else if (next instanceof NextStep.Rerun rerun) {
            return new Step(syntax.command(rerun), true);
        } else if (next instanceof NextStep.AnalyzeProfile profile) {
            String command = Shell.command(List.of(
                    "skewscope",
                    "analyze",
                    profile.path(),
                    syntax.flag(Setting.REDUCERS),
                    Integer.toString(profile.reducers())));
            return new Step((command + " " + syntax.text(Message.typing(profile.arguments()))).strip(), true);
        } else if (next instanceof NextStep.RecordKeys again) {
            return new Step(
                    "To have the log name the key, run the job with " + NextStep.RecordKeys.FLAGS
                            + ". Or, without another run: " + syntax.command(again.meanwhile()),
                    false);
        } else if (next instanceof NextStep.AnalyzeStageInput stage) {
            return new Step(
                    "`skewscope analyze " + syntax.flag(Setting.PARTITIONER) + " " + stage.partitioner()
                            + "` on the stage's input names the heavy keys.",
                    false);
        } else if (next instanceof NextStep.ExplainRun run) {
            String dump = run.dump().startsWith("-") && run.dump().length() > 1 ? "./" + run.dump() : run.dump();
            return new Step(
                    Shell.command(
                            run.job() == null
                                    ? List.of("skewscope", "counters", dump)
                                    : List.of("skewscope", "counters", dump, syntax.flag(Setting.JOB), run.job())),
                    true);
        } else if (next instanceof NextStep.CopyCounters page) {
            return new Step(
                    "On the JobTracker's page of " + page.jobId()
                            + ", copy each reduce task's \"Reduce input records\" into a table of task and records, and pass that.",
                    false);
        } else if (next instanceof NextStep.FetchHistory history) {
            return new Step(
                    "mapred job -history all " + Shell.word(requireNonNullElse(history.jobId(), "JOB_ID"))
                            + " -format json -outfile job.json && skewscope counters job.json",
                    true);
        }
        throw new IllegalArgumentException("no words for " + next.getClass());
    }

    private static String sentence(NextStep.Instruction step, Syntax syntax) {
        return switch (step) {
            case NOTHING_TO_FIX -> "Nothing to fix.";
            case NOTHING_TO_BALANCE -> "Nothing to balance. If the job was slow, look at its maps.";
            case KEEP_MAP_ONLY ->
                "Keep 0 if the job only filters or transforms records; to group them, pass "
                        + syntax.flag(Setting.REDUCERS) + ".";
            case MORE_DATA -> "Run it again on more of the data.";
            case TUNE -> "`skewscope tune` on the job's input picks a count.";
            case READ_TASK_LOG -> "Read that task's log.";
            case READ_TASK_LOG_OR_REPLAY ->
                "Read that task's log. " + syntax.flag(Setting.DATA) + " INPUT " + syntax.flag(Setting.KEY)
                        + " COLUMN shows what it was sent.";
            case READ_MAP_LOGS -> "No reducer ran, so skew is not to blame. Read the maps' logs.";
            case LOOK_AT_HOST -> "The data is not to blame; look at that task's host and log.";
            case PASS_THE_SAME_INPUT -> "Pass the very input, key and partitioner that the job had.";
            case CHECK_MAP_OUTPUT -> "Check that the maps emit records.";
            case COMPLETE_THE_TABLE -> "Give every reducer a row with its records.";
            case PICK_WHOLE_STAGE ->
                "Pick a stage that ran all its partitions, with " + syntax.flag(Setting.STAGE) + ".";
            case FETCH_AFTER_END -> "Fetch the dump again once the job has ended.";
            case PASS_WHOLE_LOG -> "Pass the local runner's whole log, with each task's \"Final Counters\".";
            case NAME_THE_STAGE ->
                "Pass the whole log of a run that has ended, or judge one stage alone with "
                        + syntax.flag(Setting.STAGE) + ".";
            case PASS_THE_SELECT -> "Pass its SELECT alone, to judge all but the write's own shuffles.";
            case PASS_THE_EVENT_LOG ->
                "Pass the stage's table of tasks or the application's event log, which have each task's load.";
            case FETCH_TEZ_HISTORY ->
                "For every task's load, pass the DAG's whole history: the zip from Tez's UI, or the output of `yarn logs -applicationId ID`.";
            case BREAK_TIES ->
                "A sort keeps equal values in one task. Add a column that varies, such as an id, to the end of ORDER BY.";
            case PARTITION_THE_WORK ->
                "Give the window a PARTITION BY, or drop the coalesce(1), repartition(1) or LIMIT that leaves one partition.";
            case SPLIT_THE_INPUT ->
                "If that file can't be split, as gzip can't, store it in several files or as Parquet. Otherwise lower spark.sql.files.maxPartitionBytes.";
            case SPLIT_THE_MAPS_INPUT ->
                "If that file can't be split, as gzip can't, store it in several files or with bzip2. Otherwise lower mapreduce.input.fileinputformat.split.maxsize, or tez.grouping.max-size on Tez.";
            case LET_THE_DRIVER_FINISH ->
                "The warning says why later jobs were not reached. Correct that, or judge one job alone with "
                        + syntax.flag(Setting.STAGE) + ".";
            case PREDICT_INSTEAD ->
                "Not every reducer finished; `skewscope analyze` on the job's input predicts their loads.";
        };
    }
}
