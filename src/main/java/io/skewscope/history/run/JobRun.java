package io.skewscope.history.run;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.Engine;
import io.skewscope.engine.JobSettings;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A real run of a MapReduce job, a Spark application or a Tez DAG, as a list of stages.
 *
 * @param source the dump's name in messages
 * @param listsStages false if the dump tells only of one reduce phase
 * @param noShuffle what to say if no stage is worth a report
 */
public record JobRun(
        Identity identity,
        String source,
        List<Stage> stages,
        boolean listsStages,
        ReportedStage.Scope scope,
        NoShuffle noShuffle) {
    /** Identifies the run and the form of dump that it was read from. */
    public record Identity(
            @Nullable String id,
            @Nullable String name,
            @Nullable String status,
            DumpForm form) {
        /** Returns whether the dump gives a status other than success. */
        public boolean unsuccessful() {
            return status != null && !status.equals("SUCCEEDED");
        }
    }

    /** One stage. Its tasks are unpacked only when they are asked for, since a run may have millions. */
    public record Stage(StageSummary summary, BiFunction<Optional<ReportedStage>, Measuring, StageRun> tasks) {}

    /**
     * The user's choices of how to measure a stage. Each is null to take it from the dump.
     *
     * @param reducers the number of reducers, for a dump that lacks it
     */
    public record Measuring(
            @Nullable LoadUnit unit,
            SlotsOfRun slots,
            @Nullable Integer reducers) {
        public static final Measuring AS_DUMPED = in(null);

        public static Measuring in(@Nullable LoadUnit unit) {
            return new Measuring(unit, (engine, settings) -> null, null);
        }
    }

    /** Gives the slots of a run with this engine and these settings, or null to take the most that were busy. */
    public interface SlotsOfRun {
        @Nullable
        Integer of(Engine engine, JobSettings settings);
    }

    /** Why a run has no stage to report, and whether that holds for the whole run. */
    public record NoShuffle(String why, Coverage coverage) {}

    public enum Coverage {
        WHOLE,
        UNFINISHED,
        DAMAGED
    }

    /** Returns a run whose dump has all of its stages. */
    public static JobRun of(Identity identity, String source, List<Stage> stages, boolean listsStages) {
        return new JobRun(
                identity,
                source,
                stages,
                listsStages,
                ReportedStage.Scope.WHOLE_JOB,
                new NoShuffle(
                        source + ": no stage has read a shuffle, so none can be skewed by its keys.", Coverage.WHOLE));
    }

    /** Returns the chosen stage, or empty if there is nothing to report unasked, as in a log that ends before its first shuffle. */
    public Optional<StageRun> stage(StageChoice choice, Measuring how) {
        if (!listsStages) {
            if (choice instanceof StageChoice.Named) {
                throw new UserException(
                        "%s: this dump tells of only one stage. Leave out %s.",
                        requireNonNullElse(identity.id, source), Setting.STAGE);
            }
            return Optional.of(stages.get(0).tasks.apply(Optional.empty(), how));
        }
        StageRanking ranking =
                new StageRanking(stages.stream().map(Stage::summary).toList());
        // A whole run without a shuffle is judged by its scans.
        boolean hasOnlyScans =
                choice == StageChoice.Worst.OF_ALL && noShuffle.coverage == Coverage.WHOLE && !stages.isEmpty();
        if (!hasOnlyScans && stages.stream().map(Stage::summary).allMatch(stage -> choice.passesOver(stage, ranking))) {
            return Optional.empty();
        }
        ReportedStage reported = choice.in(ranking, scope, source);
        return stages.stream()
                .filter(stage -> stage.summary.id() == reported.summary().id())
                .findFirst()
                .map(stage -> stage.tasks.apply(Optional.of(reported), how));
    }
}
