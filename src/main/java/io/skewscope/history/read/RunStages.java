package io.skewscope.history.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.model.ReducePhase;
import io.skewscope.model.Reducer;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Attempt;
import io.skewscope.model.time.Timing;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks the stages of a real run on one timeline, whichever engine ran it, and picks the one to report. */
public final class RunStages {
    /** One stage. Its builder is made when needed, so that only one stage's tasks are unpacked at a time. */
    public record Part(StageLabel label, StageSummary.Ending ending, Supplier<RunBuilder> builder) {}

    private record Measured(
            Part part, StageSummary summary, @Nullable Times times) {}

    /**
     * One stage's times, in seconds.
     *
     * @param longest the longest task's time, from its first attempt's start to its last one's end
     * @param busy the sum of the tasks' times
     */
    private record Times(StageSummary.Span span, double longest, double busy, int tasks, int slots) {}

    private final Timing.Attempts everyAttempt = new Timing.Attempts();
    private final Map<Integer, Part> parts = new HashMap<>();
    private final StageRanking ranking;

    /** How the number of slots is known for a stage that had fewer tasks than the run had room for. */
    public interface RunSlots {
        /** Takes the most tasks that the run was seen to have at once. */
        int given(int mostAtOnce);
    }

    public RunStages(List<Part> all, RunSlots runSlots) {
        List<Measured> measured = all.stream().map(this::measure).toList();
        double origin = measured.stream()
                .flatMap(stage -> Stream.ofNullable(stage.times))
                .mapToDouble(times -> times.span.start())
                .min()
                .orElse(0);
        int slots = runSlots.given(everyAttempt.mostAtOnce());
        ranking = new StageRanking(
                measured.stream().map(stage -> withLoss(stage, origin, slots)).toList());
    }

    private Measured measure(Part part) {
        parts.put(part.label.id(), part);
        RunBuilder builder = part.builder.get();
        ReducePhase phase = builder.build(null, null).phase();
        DoubleSummaryStatistics lengths = new DoubleSummaryStatistics();
        Timing.Attempts own = new Timing.Attempts();
        for (Reducer task : phase.reducers()) {
            DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
            task.attempts().filter(attempt -> attempt.seconds() > 0).forEach(attempt -> {
                own.add(attempt);
                everyAttempt.add(Attempt.scheduled(builder.originSeconds() + attempt.start(), attempt.seconds()));
                ends.accept(attempt.start());
                ends.accept(attempt.finish());
            });
            if (ends.getCount() > 0) {
                lengths.accept(ends.getMax() - ends.getMin());
            }
        }
        Times times = own.timing(null, builder.mostSlots)
                .map(timing -> new Times(
                        new StageSummary.Span(
                                builder.originSeconds(), builder.originSeconds() + timing.makespanSeconds()),
                        lengths.getMax(),
                        lengths.getSum(),
                        (int) lengths.getCount(),
                        timing.slots()))
                .orElse(null);
        Optional<double[]> records = phase.all(task -> task.load(LoadUnit.RECORDS));
        Optional<double[]> bytes = phase.all(TaskMetrics::bytes);
        StageSummary.Size size = records.isEmpty() && bytes.isEmpty()
                ? null
                : StageSummary.Size.of(
                        records.orElse(new double[0]), bytes.orElse(new double[0]), StageSummary.Work.NONE);
        return new Measured(
                part,
                new StageSummary(part.label, phase.count(), phase.imbalance(), size, StageSummary.Lost.UNKNOWN),
                times);
    }

    /**
     * Adds the time lost: how much longer the stage ran than its work spread over the slots. Stages may share the
     * slots, so no more is counted than the longest task explains.
     */
    private static StageSummary withLoss(Measured stage, double origin, int runSlots) {
        StageSummary summary = stage.summary;
        Times times = stage.times;
        StageSummary.Lost lost = new StageSummary.Lost(null, stage.part.ending, null, 1);
        if (times != null) {
            boolean uneven = summary.isOneTask() || requireNonNullElse(summary.imbalance(), 1.0) >= Spread.SKEWED_FROM;
            int slots = uneven ? Math.max(times.slots, runSlots) : times.slots;
            double seconds = Math.min(
                    times.span.finish() - times.span.start() - times.busy / slots,
                    times.longest - times.busy / Math.max(times.tasks, slots));
            lost = new StageSummary.Lost(
                    Math.max(0, seconds),
                    stage.part.ending,
                    new StageSummary.Span(times.span.start() - origin, times.span.finish() - origin),
                    slots);
        }
        return new StageSummary(summary.label(), summary.tasks(), summary.imbalance(), summary.size(), lost);
    }

    /** Returns whether there is nothing to report unasked: no shuffle, and no scan that failed or held up the run. */
    public boolean hasNothingFor(StageChoice choice) {
        return ranking.worstFirst().stream()
                .allMatch(stage -> !(choice instanceof StageChoice.Named)
                        && (choice != StageChoice.Worst.OF_ALL
                                ? stage.label().isScan()
                                : ranking.isOrdinaryScan(stage)));
    }

    /** Returns the chosen stage's builder, which knows of all the stages. */
    public RunBuilder choose(StageChoice choice, ReportedStage.Scope scope, String source) {
        ReportedStage reported = choice.in(ranking, scope, source);
        StageSummary summary = reported.summary();
        RunBuilder run = requireNonNull(parts.get(summary.id())).builder.get();
        run.stages = reported;
        if (summary.label().isScan()) {
            run.engine = run.engine.inAScan();
        }
        if (summary.isOneTask() && ranking.holdsUpTheRun(summary) && summary.loss() instanceof StageSummary.Lost lost) {
            run.slotsOfRun = lost.slots();
        }
        return run;
    }
}
