package io.skewscope.history.run;

import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Says which stage of a run to read. */
public sealed interface StageChoice {
    enum Worst implements StageChoice {
        OF_ALL,
        /** The worst of the stages that have several reducers, which is what a calibration needs. */
        SHUFFLE,
        /** The worst of the stages whose keys are hashed. */
        BY_KEY
    }

    record Named(String idOrName) implements StageChoice {}

    /** A vertex of Tez may also go by its whole id. */
    static StageChoice of(@Nullable String idOrName) {
        return idOrName == null
                ? Worst.OF_ALL
                : new Named(idOrName.replaceFirst("^vertex_\\d+_\\d+_\\d+_0*(\\d+)$", "$1"));
    }

    /** Picks the stage. The ranking must not be empty, and {@code source} names the dump in an error. */
    default ReportedStage in(StageRanking ranking, ReportedStage.Scope scope, String source) {
        if (this instanceof Named named) {
            return new ReportedStage(ranking.find(named.idOrName, source), ranking, ReportedStage.Scope.STAGE_ALONE);
        }
        StageSummary worst = ranking.worstFirst().stream()
                .min(Comparator.comparingInt(stage -> this == Worst.OF_ALL
                        ? 0
                        : this == Worst.BY_KEY
                                ? (stage.label().kind() == StageLabel.Kind.BY_KEY ? 0 : 1)
                                : stage.label().isScan() ? 2 : stage.isOneTask() ? 1 : 0))
                .orElseThrow();
        return new ReportedStage(worst, ranking, scope);
    }

    /** Returns whether this choice would not report the stage, even for lack of any other. */
    default boolean passesOver(StageSummary stage, StageRanking ranking) {
        return this instanceof Worst
                && (this == Worst.OF_ALL
                        ? ranking.isOrdinaryScan(stage)
                        : stage.label().isScan());
    }
}
