package io.skewscope.command;

import io.skewscope.advice.diagnose.AdaptiveExecution;
import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Diagnosis;
import io.skewscope.advice.diagnose.Prediction;
import io.skewscope.advice.diagnose.Remark;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.advice.remedy.RemedyKind;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.base.error.Warning;
import io.skewscope.command.result.Caveat;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.job.CountedStage;
import io.skewscope.model.load.Shuffle;
import java.util.ArrayList;
import java.util.List;

/** Says how far the simulation of a stage's remedies can be trusted. */
final class FixWarnings {
    private FixWarnings() {}

    static List<Warning> of(Prediction prediction, Diagnosis diagnosis, List<SimulatedRemedy> remedies) {
        CountedStage stage = prediction.stage();
        Shuffle shuffle = stage.workload().shuffle();
        List<Warning> warnings = new ArrayList<>(stage.warnings());
        warnings.addAll(prediction.warnings());
        prediction
                .keys()
                .undeclaredNull(prediction.phase())
                .map(Caveat.UndeclaredNull::new)
                .ifPresent(warnings::add);
        warnings.addAll(stage.unreadProperties());
        if (diagnosis.remark(Remark.Noise.class).isPresent()) {
            warnings.add(Caveat.Limitation.NOISE_MAY_BE_FIXED);
        }
        if (stage.operation().allowsCombining() && !shuffle.combiner() && shuffle.maps() == null) {
            warnings.add(Caveat.Limitation.COMBINER_NEEDS_MAPS);
        }
        if (diagnosis.verdict() == Verdict.SKEWED) {
            AdaptiveExecution.ofStage(stage, prediction.simulation())
                    .map(Caveat.Adaptive::new)
                    .ifPresent(warnings::add);
        }
        if (stage.otherSide() != null
                && diagnosis.has(Cause.Kind.HOT_KEY)
                && remedies.stream().noneMatch(remedy -> remedy.kind() == RemedyKind.SALT)) {
            warnings.add(
                    stage.operation()
                                    .asJoin()
                                    .filter(join -> join.kind() == JoinKind.INNER)
                                    .isPresent()
                            ? Caveat.Limitation.HOT_ON_OTHER_SIDE
                            : Caveat.Limitation.HOT_ON_UNPRESERVED_SIDE);
        }
        if (stage.otherSide() != null && stage.otherSideBytes().isEmpty()) {
            warnings.add(Caveat.Limitation.OTHER_SIDE_HAS_NO_SIZE);
        }
        if (prediction.phase().reducers().size() == 1
                && prediction.simulation().timing().slots() == 1) {
            warnings.add(Caveat.Limitation.ONE_SLOT);
        }
        return warnings;
    }
}
