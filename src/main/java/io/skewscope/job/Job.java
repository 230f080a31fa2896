package io.skewscope.job;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.Engine;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that is about to be analysed: a list of stages, each of which is counted only when it is asked for. Data and a jar give one stage,
 * and a query as many as it has hash shuffles.
 *
 * @param name what messages call it
 * @param stages in the order in which they run
 */
public record Job(String name, Engine engine, List<Stage> stages, Unshuffled unshuffled) implements AutoCloseable {
    /**
     * The parts of a job that move data, but not by a hash of keys.
     *
     * @param broadcasts the side that each broadcast join sends
     */
    public record Unshuffled(List<String> broadcasts, int otherShuffles) {
        public static final Unshuffled NONE = new Unshuffled(List.of(), 0);
    }

    public static Job ofOneStage(String name, Stage stage) {
        return new Job(name, stage.spec().engine(), List.of(stage), Unshuffled.NONE);
    }

    /** It lists only stages whose loads are known before they are counted here. */
    public StageRanking ranking() {
        return new StageRanking(
                stages.stream().flatMap(stage -> stage.summary().stream()).toList());
    }

    /** The stage to report. */
    public Stage worstStage() {
        return worstFirst().get(0);
    }

    /** The stage that a real run's stage is. Without a plan of that, the worst. */
    public Stage stageLike(@Nullable StagePlan run) {
        return run == null || stages.size() < 2
                ? worstStage()
                : Collections.min(worstFirst(), Comparator.comparingDouble(stage -> stage.distanceTo(run)));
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
