package io.skewscope.job.query;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.input.profile.StageKey;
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
            return List.of(Warning.of(
                            "The recording names %s%s. Records are exact at %s; at another count or under a salt, those of the other keys are spread evenly. The number of keys is an estimate%s.",
                            Figures.count(
                                    (double) shape.keys.stream()
                                            .filter(key -> !key.key().isEmpty())
                                            .count(),
                                    "heavy key"),
                            sketchError == 0
                                    ? ""
                                    : ", and a hot one's count may be up to " + Figures.percent(sketchError)
                                            + " too low",
                            Figures.count(shape.stage.partitions(), "partition"),
                            shape.isPaired() ? ", and so are a key's records on a side where it is light" : "")
                    .as(sketchError > 0.02 ? Warning.Code.ROUGH_RECORDING : Warning.Code.OTHER));
        }
        List<Warning> warnings = new ArrayList<>();
        List<StageKey> bundles =
                shape.keys.stream().filter(key -> key.key().isEmpty()).toList();
        if (!bundles.isEmpty() && shape.kind() == StageLabel.Kind.BY_KEY) {
            warnings.add(Warning.of(
                    "Listed are %s among the heaviest; %s with %s are counted but not named. Loads are exact at any count that divides %s, and at another those records are spread evenly.",
                    Figures.count((double) (shape.keys.size() - bundles.size()), "key"),
                    Figures.count(
                            (double) bundles.stream().mapToLong(StageKey::keys).sum(), "lighter key"),
                    Figures.count(
                            (double) bundles.stream()
                                    .mapToLong(StageKey::allRecords)
                                    .sum(),
                            "record"),
                    Figures.exact(shape.stage.bundles())));
        }
        if (shape.stage.join() != null && (!shape.isPaired() || shape.stage.outputIsBound())) {
            warnings.add(
                    shape.isPaired()
                            ? Warning.of(
                                    "The join has a condition besides its shuffle's keys, so its output rows are the pairs that it tries. It may give fewer.")
                            : Warning.of(
                                    "One side of this join is not shuffled, as a bucketed table is not. Its rows and the join's output are not counted."));
        }
        if (shape.kind() == StageLabel.Kind.BY_RANGE) {
            warnings.add(
                    Warning.of(
                            "Spark picks a sort's ranges from a random sample, so a real run's loads differ a little. Equal values always stay together."));
        }
        if (shape.stage.sides().size() > 2) {
            warnings.add(
                    Warning.of(
                            "This stage joins more than two shuffles. All but one are taken as the other side, and a remedy's SQL shows only the first of them."));
        }
        if (shape.plan.adaptive().enabled()
                && shape.sides().anyMatch(side -> side.aggregates() != null && side.followsShuffle())) {
            warnings.add(
                    Warning.of(
                            "These rows are aggregated by the tasks of an earlier stage. Adaptive execution may merge those, which leaves fewer rows."));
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
            warnings.add(
                    Warning.of(
                            "The other side is below the broadcast threshold, so adaptive execution may broadcast it after all, and then no partition is skewed."));
        }
        if (!broadcasts.isEmpty()) {
            warnings.add(Warning.of(
                    "Spark broadcasts %s, so that join shuffles nothing and no key can skew it.",
                    Printable.list(broadcasts)));
        }
        return warnings;
    }
}
