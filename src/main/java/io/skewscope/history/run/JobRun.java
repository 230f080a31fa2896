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
 * A real run, or one stage of a Spark application.
 *
 * @param whole whether the dump reaches the run's end
 * @param totals the job's counters, where they are final
 * @param troubled the reducers with a failed or killed attempt, even where the phase lists no reducers
 * @param properties the job's configuration, where the dump has it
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

    /** Which run it is, and from what form of dump. */
    public record Identity(
            @Nullable String id,
            @Nullable String name,
            @Nullable String status,
            DumpForm form) {
        /** Whether the dump gives a status, and it is not success. */
        public boolean unsuccessful() {
            return status != null && !status.equals("SUCCEEDED");
        }
    }

    /** The longest map against the mean, in time and in input records, where known. */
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
     * A run's shuffle-reading stages, the costliest first, and the one that this is.
     *
     * @param lacksSome whether a worse one may have been dropped from the dump
     */
    public record Stages(int id, String name, List<StageSummary> all, Reading reading, boolean lacksSome) {}

    /**
     * How a stage's tasks read their shuffle.
     *
     * @param renumbered whether they are no longer its hash partitions
     * @param split whether a skewed partition was split among several
     * @param inBatches whether its records are batches of the program's own
     */
    public record Reading(@Nullable StagePlan plan, boolean renumbered, boolean split, boolean inBatches) {
        public static final Reading PLAIN = new Reading(null, false, false, false);
    }

    public Reading reading() {
        return stages == null ? Reading.PLAIN : stages.reading;
    }

    /** As JSON names it. A typed table could be any engine's. */
    public @Nullable String engineLabel() {
        return identity.form == DumpForm.TABLE ? null : identity.form.isTez() ? "tez" : engine.label();
    }

    /** A real stage's line in the list of stages. */
    public static StageSummary summarise(int id, String name, ReducePhase phase, boolean failed) {
        return new StageSummary(
                id, name, phase.count(), phase.imbalance(), new StageSummary.Lost(lostIn(phase), failed));
    }

    /** The part of the heaviest task's time that a mean load would save, as far as the stage ran longer than a balanced one. */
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

    /** A sum over the reducers where each is known, and otherwise the job's own total. */
    public @Nullable Long total(Function<TaskMetrics, @Nullable Long> figure, HadoopCounter counter) {
        return phase.all(figure)
                .map(each -> Math.round(Arrays.stream(each).sum()))
                .orElse(totals.get(counter));
    }

    /** Whether it was to have reducers, and ended badly with nothing to show of any. */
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
