package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.input.profile.StageKey;
import io.skewscope.job.JobWarning;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.StageLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** Warns where a stage's counts are incomplete, or where its real run may differ from them. */
final class StageWarnings {
    private StageWarnings() {}

    static List<Warning> of(StageShape shape, List<String> broadcasts) {
        Double sketchError = shape.stage.shape().sketchError();
        if (sketchError != null) {
            return List.of(new JobWarning.Recorded(
                    shape.keys.stream().filter(key -> !key.key().isEmpty()).count(),
                    shape.stage.partitions(),
                    sketchError,
                    shape.isPaired()));
        }
        List<Warning> warnings = new ArrayList<>();
        List<StageKey> bundles =
                shape.keys.stream().filter(key -> key.key().isEmpty()).toList();
        if (!bundles.isEmpty() && shape.kind() == StageLabel.Kind.BY_KEY) {
            warnings.add(new JobWarning.KeysLeftOut(
                    shape.keys.size() - bundles.size(),
                    bundles.stream().mapToLong(StageKey::keys).sum(),
                    bundles.stream().mapToLong(StageKey::allRecords).sum(),
                    shape.stage.bundles()));
        }
        if (shape.stage.join() != null && (!shape.isPaired() || shape.stage.outputIsBound())) {
            warnings.add(shape.isPaired() ? JobWarning.OfQuery.OUTPUT_IS_BOUND : JobWarning.OfQuery.SIDE_NOT_SHUFFLED);
        }
        if (shape.kind() == StageLabel.Kind.BY_RANGE) {
            warnings.add(JobWarning.OfQuery.RANGES_ARE_SAMPLED);
        }
        if (shape.stage.sides().size() > 2) {
            warnings.add(JobWarning.OfQuery.SEVERAL_SIDES);
        }
        if (shape.plan.adaptive().enabled()
                && shape.sides().anyMatch(side -> side.aggregates() != null && side.followsShuffle())) {
            warnings.add(JobWarning.OfQuery.MAPS_MAY_MERGE);
        }
        double limit = shape.setting("spark.sql.adaptive.autoBroadcastJoinThreshold")
                .or(() -> shape.setting("spark.sql.autoBroadcastJoinThreshold"))
                .map(Adaptive::bytes)
                .orElse(OptionalDouble.empty())
                .orElse(-1);
        if (shape.plan.adaptive().enabled()
                && shape.isPaired()
                && shape.plan.join() != JoinKind.FULL_OUTER
                && (double) requireNonNull(shape.otherTotals().dataBytes()) <= limit) {
            warnings.add(JobWarning.OfQuery.MAY_BROADCAST);
        }
        if (!broadcasts.isEmpty()) {
            warnings.add(new JobWarning.Broadcast(broadcasts));
        }
        return warnings;
    }
}
