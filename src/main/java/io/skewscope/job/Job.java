package io.skewscope.job;

import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.Engine;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A job that is about to be analysed, as a list of stages that are each counted only on demand. Data gives one stage, a
 * jar one for each job that its driver submits, and a query one for each shuffle.
 *
 * @param name the job's name in messages
 * @param broadcasts the name of the side that each broadcast join sends
 * @param warnings the warnings about the job as a whole
 */
public record Job(
        String name,
        Engine engine,
        List<Stage> stages,
        List<String> broadcasts,
        ReportedStage.Scope scope,
        List<Warning> warnings)
        implements AutoCloseable {
    public static Job ofOneStage(String name, Stage stage) {
        return new Job(
                name, stage.spec().engine(), List.of(stage), List.of(), ReportedStage.Scope.WHOLE_JOB, List.of());
    }

    /** Returns the highest-ranked stage, which is the one that {@code analyze} reports. */
    public Stage worstStage() {
        return worstFirst().get(0);
    }

    /** Returns the highest-ranked of the stages whose keys are partitioned, which is the one to tune or to fix. */
    public Stage worstKeyedStage() {
        return worstFirst().stream()
                .min(Comparator.comparing(stage -> stage.label().kind() != StageLabel.Kind.BY_KEY))
                .orElseThrow();
    }

    /** Returns the stage that is most like a real run's, or the worst of those that are equally like it. */
    public Stage stageMatching(JobSource.KnownRun run) {
        return worstFirst().stream()
                .map(stage -> Map.entry(stage, stage.distanceTo(run)))
                .min(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
    }

    /** Ranks a stage that was just simulated among the others. */
    public ReportedStage around(StageSummary simulated) {
        return new ReportedStage(
                simulated,
                new StageRanking(stages.stream()
                        .map(stage -> stage.label().id() == simulated.id() ? simulated : stage.summary())
                        .toList()),
                scope);
    }

    private List<Stage> worstFirst() {
        if (stages.isEmpty()) {
            throw new UserException(name + ": the query has no hash shuffle, so no key can skew it."
                    + (broadcasts.isEmpty() ? "" : " Spark broadcasts " + Printable.list(broadcasts) + ".")
                    + " `skewscope analyze` explains its plan.");
        }
        if (stages.size() == 1) {
            return stages;
        }
        List<Integer> ids = new StageRanking(stages.stream().map(Stage::summary).toList())
                .worstFirst().stream().map(StageSummary::id).toList();
        return stages.stream()
                .sorted(Comparator.comparingInt(
                        stage -> ids.indexOf(stage.label().id())))
                .toList();
    }

    @Override
    public void close() {
        stages.forEach(Stage::close);
    }
}
