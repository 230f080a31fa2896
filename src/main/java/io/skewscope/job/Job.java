package io.skewscope.job;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.Engine;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that is about to be analysed, as a list of stages that are each counted only on demand. Data or a jar gives one
 * stage, and a query gives one for each hash shuffle.
 *
 * @param name the job's name in messages
 * @param stages the stages, in the order in which they run
 */
public record Job(String name, Engine engine, List<Stage> stages, Unshuffled unshuffled) implements AutoCloseable {
    /**
     * The parts of a job that move data, but not by a hash of keys.
     *
     * @param broadcasts the name of the side that each broadcast join sends
     */
    public record Unshuffled(List<String> broadcasts, int otherShuffles) {
        public static final Unshuffled NONE = new Unshuffled(List.of(), 0);
    }

    public static Job ofOneStage(String name, Stage stage) {
        return new Job(name, stage.spec().engine(), List.of(stage), Unshuffled.NONE);
    }

    /** Ranks the stages whose loads are known before {@link Stage#count} is called, and leaves out the others. */
    public StageRanking ranking() {
        return new StageRanking(
                stages.stream().flatMap(stage -> stage.summary().stream()).toList());
    }

    /** Returns the highest-ranked stage, which is the one that commands report. */
    public Stage worstStage() {
        return worstFirst().get(0);
    }

    /** Returns the stage that best matches the plan of a real run's stage, or the worst stage if the plan is null. */
    public Stage stageMatching(@Nullable StagePlan run) {
        return run == null || stages.size() < 2
                ? worstStage()
                : worstFirst().stream()
                        .map(stage -> Map.entry(stage, stage.distanceTo(run)))
                        .min(Map.Entry.comparingByValue())
                        .orElseThrow()
                        .getKey();
    }

    private List<Stage> worstFirst() {
        if (stages.isEmpty()) {
            throw new UserException(name + ": the query has no hash shuffle, so no key can skew it."
                    + (unshuffled.broadcasts.isEmpty()
                            ? ""
                            : " Spark broadcasts " + Printable.list(unshuffled.broadcasts) + ".")
                    + " `skewscope analyze` explains its plan.");
        }
        List<Integer> ids =
                ranking().worstFirst().stream().map(StageSummary::id).toList();
        return stages.stream()
                .sorted(Comparator.comparingInt(stage ->
                        stage.summary().map(known -> ids.indexOf(known.id())).orElse(ids.size())))
                .toList();
    }

    @Override
    public void close() {
        stages.forEach(Stage::close);
    }
}
