package io.skewscope.history.run;

import io.skewscope.engine.Engine;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A real run of a MapReduce job, or one stage of a Spark application or a Tez DAG.
 *
 * @param whole whether the dump reaches the run's end
 * @param totals the job's counters, or empty if they are not final
 * @param troubled the reducers with a failed or killed attempt, even if the phase lists no reducers
 * @param properties the job's configuration, if the dump has it
 */
public record JobRun(
        Identity identity,
        Engine engine,
        boolean whole,
        ReducePhase phase,
        Map<HadoopCounter, Long> totals,
        @Nullable MapPhase maps,
        List<Reducer> troubled,
        Map<String, String> properties,
        @Nullable Stages stages,
        TaskSummary summary,
        List<RunWarning> warnings) {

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

    /** Summarises the maps. Each imbalance is the largest time or input divided by the mean, or null if unknown. */
    public record MapPhase(
            int count,
            @Nullable Double timeImbalance,
            @Nullable Double recordImbalance) {
        public @Nullable Boolean even() {
            Double imbalance = timeImbalance != null ? timeImbalance : recordImbalance;
            return imbalance == null ? null : imbalance < Spread.SKEWED_FROM;
        }
    }

    /**
     * Lists a run's shuffle-reading stages, the costliest first, and identifies the one that is reported.
     *
     * @param lacksSome whether a worse stage may have been dropped from the dump
     */
    public record Stages(int id, String name, List<StageSummary> all, Reading reading, boolean lacksSome) {}

    /**
     * Describes how a stage's tasks read their shuffle.
     *
     * @param renumbered whether the tasks no longer correspond to the shuffle's hash partitions
     * @param split whether a skewed partition was split among several tasks
     * @param inBatches whether each shuffled record is a batch of the program's own records
     */
    public record Reading(@Nullable StagePlan plan, boolean renumbered, boolean split, boolean inBatches) {
        public static final Reading PLAIN = new Reading(null, false, false, false);
    }

    public Reading reading() {
        return stages == null ? Reading.PLAIN : stages.reading;
    }

    /** Returns the engine's name for the JSON report, or null for a table of tasks, which could be any engine's. */
    public @Nullable String engineLabel() {
        return identity.form == DumpForm.TABLE ? null : identity.form.isTez() ? "tez" : engine.label();
    }

    /** Summarises a finished stage for the list of stages. */
    public static StageSummary summarise(int id, String name, ReducePhase phase, boolean failed) {
        return new StageSummary(
                id, name, phase.count(), phase.imbalance(), new StageSummary.Lost(lostIn(phase), failed));
    }

    /**
     * Returns the time that the heaviest task would save with a mean load, capped at how much longer the stage ran than
     * a balanced one. Returns null if the times or loads are unknown.
     */
    private static @Nullable Double lostIn(ReducePhase phase) {
        Timing timing = phase.timing();
        Double balanced = timing == null ? null : timing.balancedSeconds();
        Spread spread = phase.spread().orElse(null);
        Double heaviest =
                spread == null ? null : phase.reducers().get(spread.heaviest()).seconds();
        if (timing == null || balanced == null || spread == null || heaviest == null) {
            return null;
        }
        return Math.max(0, Math.min(timing.makespanSeconds() - balanced, heaviest * (1 - 1 / spread.imbalance())));
    }

    /** Returns a metric's sum over the reducers if all of them have it, and otherwise the job's own counter. */
    public @Nullable Long total(Function<TaskMetrics, @Nullable Long> figure, HadoopCounter counter) {
        return phase.all(figure)
                .map(each -> Math.round(Arrays.stream(each).sum()))
                .orElse(totals.get(counter));
    }

    /** Returns whether the run should have had reducers, but ended unsuccessfully with no record of any. */
    public boolean failedUnseen() {
        return identity.unsuccessful()
                && !Objects.equals(phase.count(), 0)
                && phase.reducers().isEmpty()
                && troubled.isEmpty();
    }

    public boolean hadCombiner() {
        return totals.getOrDefault(HadoopCounter.COMBINE_INPUT_RECORDS, 0L) > 0;
    }
}
