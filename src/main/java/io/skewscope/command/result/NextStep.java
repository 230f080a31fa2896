package io.skewscope.command.result;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import io.skewscope.engine.Engine;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.job.CountedStage;
import io.skewscope.job.Origin;
import io.skewscope.model.plan.StageLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The step that a report suggests the user take next. */
public sealed interface NextStep {
    enum Instruction implements NextStep {
        NOTHING_TO_FIX,
        NOTHING_TO_BALANCE,
        KEEP_MAP_ONLY,
        MORE_DATA,
        TUNE,
        READ_TASK_LOG,
        READ_TASK_LOG_OR_REPLAY,
        READ_MAP_LOGS,
        LOOK_AT_HOST,
        PASS_THE_SAME_INPUT,
        CHECK_MAP_OUTPUT,
        COMPLETE_THE_TABLE,
        PICK_WHOLE_STAGE,
        FETCH_AFTER_END,
        PASS_WHOLE_LOG,
        PREDICT_INSTEAD,
        NAME_THE_STAGE,
        BREAK_TIES,
        PARTITION_THE_WORK,
        SPLIT_THE_INPUT,
        SPLIT_THE_MAPS_INPUT,
        LET_THE_DRIVER_FINISH,
        PASS_THE_EVENT_LOG,
        PASS_THE_SELECT,
        FETCH_TEZ_HISTORY
    }

    /**
     * Suggests running the user's own command line again, with the given command.
     *
     * @param inputs the inputs that replace the user's, or null to keep the user's
     * @param added the options to add, each of which is left out if the user already gave that setting
     */
    record Rerun(String command, @Nullable List<String> inputs, List<Argument> added) implements NextStep {
        public static Rerun as(String command, Argument... added) {
            return new Rerun(command, null, List.of(added));
        }

        /**
         * Suggests {@code fix}. Data with a combiner is passed as an aggregate, since {@code fix} must know that to
         * offer its best remedies.
         */
        public static Rerun toFix(CountedStage stage, @Nullable List<String> inputs, List<Argument> added) {
            List<Argument> all = new ArrayList<>(added);
            if (!stage.operation().isKnown()
                    && stage.workload().shuffle().combiner()
                    && stage.input().facts().origin() instanceof Origin.Data) {
                all.add(Setting.OPERATION.to(Operation.aggregate().label()));
            }
            return new Rerun("fix", inputs, all);
        }
    }

    record AnalyzeProfile(String path, int reducers, List<Argument> arguments) implements NextStep {}

    /** Suggests running a Spark job again with the recorder. {@code meanwhile} names the keys without that. */
    record RecordKeys(Rerun meanwhile) implements NextStep {
        public static final String FLAGS =
                "--jars skewscope-spark.jar --conf spark.plugins=io.skewscope.spark.KeyRecorder";
    }

    record AnalyzeStageInput(String partitioner) implements NextStep {}

    record ExplainRun(String dump, @Nullable String job) implements NextStep {}
    /** Suggests copying the counters by hand for a Hadoop 1 job, whose history files Skewscope does not read. */
    record CopyCounters(String jobId) implements NextStep {}

    record FetchHistory(@Nullable String jobId) implements NextStep {}

    /** Returns the step for a skewed stage that no partitioner of keys feeds, or empty for one that {@code fix} helps. */
    static Optional<NextStep> forStage(StageLabel.Kind kind, Engine engine) {
        return Optional.ofNullable(
                switch (kind) {
                    case BY_KEY -> null;
                    case BY_RANGE -> Instruction.BREAK_TIES;
                    case TO_ONE -> Instruction.PARTITION_THE_WORK;
                    case SCAN ->
                        engine.has(Engine.Trait.ADAPTS)
                                ? Instruction.SPLIT_THE_INPUT
                                : Instruction.SPLIT_THE_MAPS_INPUT;
                });
    }
}
