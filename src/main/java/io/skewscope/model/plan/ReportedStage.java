package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.model.load.Spread;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stage that a report describes, among the stages of its job. */
public record ReportedStage(StageSummary summary, StageRanking ranking, Scope scope) {
    /** What the verdict speaks for. */
    public enum Scope {
        WHOLE_JOB,
        /** The whole job, some of whose stages may be missing. */
        PART_OF_JOB,
        /** Only this stage, which the user chose. */
        STAGE_ALONE
    }

    public StageRanking.Standing standing() {
        return ranking.standing(summary);
    }

    /** Returns the other stages that the verdict speaks for, the worst first. */
    private Stream<StageSummary> others() {
        return scope == Scope.STAGE_ALONE
                ? Stream.empty()
                : ranking.worstFirst().stream().filter(stage -> stage.id() != summary.id());
    }

    /** Returns the worst of the other stages that have this standing. */
    public Optional<StageSummary> other(StageRanking.Standing standing) {
        return others().filter(stage -> ranking.standing(stage) == standing).findFirst();
    }

    /** Returns the job's greatest imbalance among the stages that matter, given the reported stage's own. */
    public double greatestImbalance(double own) {
        return Stream.concat(Stream.of(summary), others())
                .filter(stage -> ranking.standing(stage) != StageRanking.Standing.TOO_SMALL)
                .mapToDouble(stage -> stage.id() == summary.id() && !stage.isOneTask()
                        ? own
                        : requireNonNullElse(ranking.imbalanceInJob(stage), 1.0))
                .max()
                .orElse(1);
    }

    /** Returns the job's greatest imbalance if a change gave this stage that one, or empty if any stage's is unknown. */
    public OptionalDouble imbalanceIf(double changed) {
        if (scope == Scope.PART_OF_JOB
                || other(StageRanking.Standing.UNJUDGED).isPresent()
                || other(StageRanking.Standing.FAILED).isPresent()) {
            return OptionalDouble.empty();
        }
        return DoubleStream.concat(
                        DoubleStream.of(standing() == StageRanking.Standing.TOO_SMALL ? 1 : changed),
                        others().filter(stage -> ranking.standing(stage) != StageRanking.Standing.TOO_SMALL)
                                .mapToDouble(stage -> requireNonNullElse(ranking.imbalanceInJob(stage), 1.0)))
                .max();
    }

    /** Returns the skewed stages, the worst first, if a change gave this one that imbalance. It is null for no change. */
    public List<StageLabel> stillSkewed(@Nullable Double changed) {
        return ranking.worstFirst().stream()
                .filter(stage -> ranking.standing(stage) == StageRanking.Standing.SKEWED)
                .filter(stage -> stage.id() == summary.id()
                        ? changed == null || changed >= Spread.SKEWED_FROM
                        : scope != Scope.STAGE_ALONE)
                .map(StageSummary::label)
                .toList();
    }

    /** Returns the time that a real run's other skewed stages lost. */
    public double secondsLostElsewhere() {
        return others().filter(stage -> ranking.standing(stage) == StageRanking.Standing.SKEWED)
                .mapToDouble(stage -> Math.max(0, stage.loss().weight()))
                .sum();
    }

    /** Returns the slots that a real stage's one task left idle, if that held up its run, and otherwise null. */
    public @Nullable Integer slotsOfRun() {
        return summary.isOneTask() && ranking.holdsUpTheRun(summary) && summary.loss() instanceof StageSummary.Lost lost
                ? lost.slots()
                : null;
    }
}
