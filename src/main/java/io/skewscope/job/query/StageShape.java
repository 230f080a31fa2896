package io.skewscope.job.query;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.PartialAggregation;
import io.skewscope.input.profile.SavedQuery;
import io.skewscope.input.profile.SavedStage;
import io.skewscope.input.profile.StageKey;
import io.skewscope.key.Totals;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.plan.Adaptive;
import io.skewscope.model.plan.SplitRule;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StagePlan;
import io.skewscope.model.plan.StageSummary;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Describes what a stage that Spark counted does, with its sides in the order that a {@link StagePlan} uses. */
final class StageShape {

    /** Matches the columns that Spark adds to tell grouping sets and distinct aggregates apart. */
    private static final Pattern PLANNERS_OWN = Pattern.compile("gid|spark_grouping_id");

    final SavedStage stage;
    final List<StageKey> keys;

    /**
     * The index of the side that a remedy would split. It is the side that the join preserves, or else the side with
     * the most records of the heaviest key.
     */
    final int lead;

    final StagePlan plan;

    StageShape(SavedQuery counted) {
        stage = counted.stage();
        keys = counted.keys();
        JoinKind join =
                stage.join() == null ? null : JoinKind.named(stage.join()).orElse(null);
        List<Long> heaviest = keys.stream()
                .max(Comparator.comparingDouble(StageKey::cost))
                .map(StageKey::records)
                .orElse(List.of(0L));
        lead = join == JoinKind.INNER || join == JoinKind.FULL_OUTER
                ? heaviest.indexOf(Collections.max(heaviest))
                : "RightOuter".equals(stage.join()) ? stage.sides().size() - 1 : 0;
        plan = new StagePlan(
                sides().map(this::read).toList(),
                join,
                stage.keepsKeysTogether(),
                Labels.find(SplitRule.class, requireNonNullElse(stage.shape().splitRule(), ""))
                        .orElse(SplitRule.UNKNOWN),
                Adaptive.of(this::setting),
                setting("spark.sql.session.timeZone").orElse(null));
    }

    Optional<String> setting(String name) {
        return Optional.ofNullable(stage.settings().get(name));
    }

    Stream<SavedStage.Side> sides() {
        return IntStream.concat(
                        IntStream.of(lead),
                        IntStream.range(0, stage.sides().size()).filter(side -> side != lead))
                .mapToObj(stage.sides()::get);
    }

    private StagePlan.Read read(SavedStage.Side side) {
        String aggregates = side.aggregates();
        PartialAggregation combining = aggregates == null
                ? PartialAggregation.NONE
                : PartialAggregation.of(List.of(StringUtils.split(aggregates, ',')));
        return new StagePlan.Read(
                side.table(),
                side.expressions(),
                kind() == StageLabel.Kind.BY_KEY ? stage.partitions() : null,
                List.of(),
                false,
                combining,
                side.maps(),
                List.of(),
                null);
    }

    boolean isPaired() {
        return plan.join() != null && stage.sides().size() > 1;
    }

    /** Returns the totals of a join's lead side, or of all sides if the stage does not join shuffled sides. */
    Totals ownTotals() {
        return totals(side -> !isPaired() || side == lead);
    }

    Totals otherTotals() {
        return totals(side -> side != lead);
    }

    private Totals totals(IntPredicate sides) {
        return new Totals(sum(StageKey::records, sides), sum(StageKey::bytes, sides), true, 0, 0);
    }

    private long sum(Function<StageKey, List<Long>> figures, IntPredicate sides) {
        return IntStream.range(0, stage.sides().size())
                .filter(sides)
                .mapToLong(side -> keys.stream()
                        .mapToLong(key -> figures.apply(key).get(side))
                        .sum())
                .sum();
    }

    StageLabel.Kind kind() {
        return Labels.find(StageLabel.Kind.class, stage.shape().kind()).orElse(StageLabel.Kind.BY_KEY);
    }

    /** Returns the stage's number of tasks. Only a hash can be applied again for the number that the user asked for. */
    int partitions(@Nullable Integer asked) {
        return asked == null || asked < 1 || kind() != StageLabel.Kind.BY_KEY ? stage.partitions() : asked;
    }

    StageSummary.Work maps() {
        return new StageSummary.Work(
                (double) stage.shape().scannedRows(),
                sides().mapToLong(SavedStage.Side::maps).sum());
    }

    StageLabel label() {
        String work = plan.join() != null
                ? "join"
                : plan.combining() != PartialAggregation.NONE
                        ? "aggregate"
                        : stage.keepsKeysTogether() ? "window" : "repartition";
        String keyNames = plan.reads().get(0).expressions().stream()
                .filter(PLANNERS_OWN.asMatchPredicate().negate())
                .collect(joining(", "));
        String name = switch (kind()) {
            case BY_KEY -> work + " by " + keyNames;
            case BY_RANGE -> "sort by " + keyNames;
            case TO_ONE -> work + " in one partition";
            case SCAN -> "scan";
        };
        return new StageLabel(stage.id(), name, kind());
    }

    StageSummary summary(@Nullable Integer asked) {
        int partitions = partitions(asked);
        return StageSummary.predicted(
                label(),
                new StageSummary.TaskLoads(
                        loads(partitions, StageKey::cost),
                        loads(partitions, key -> key.costInBytes() / stage.compression()),
                        plan.combining() == PartialAggregation.COLLECTS ? LoadUnit.BYTES : LoadUnit.RECORDS),
                maps());
    }

    private double[] loads(int partitions, ToDoubleFunction<StageKey> load) {
        double[] loads = new double[partitions];
        keys.forEach(key -> loads[Math.floorMod(key.hash(), partitions)] += load.applyAsDouble(key));
        return loads;
    }

    /**
     * Returns how much this stage differs from a real run's stage. The best-fitting side has the most weight, since a
     * split partition reads one side repeatedly and inflates its count.
     */
    double distanceTo(StagePlan run) {
        double[] gaps = IntStream.range(0, stage.sides().size())
                .mapToDouble(side -> {
                    long own = sum(StageKey::records, each -> each == side);
                    return run.reads().stream()
                            .mapToDouble(read ->
                                    Math.abs(read.records() - own) / (double) (1 + Math.max(read.records(), own)))
                            .min()
                            .orElseThrow();
                })
                .sorted()
                .toArray();
        boolean sameKeys = run.reads().stream()
                .flatMap(read -> read.expressions().stream())
                .anyMatch(plan.reads().get(0).expressions()::contains);
        return Math.abs(run.reads().size() - gaps.length)
                + gaps[0]
                + gaps[gaps.length - 1] / 10
                + (sameKeys ? 0 : 1e-9);
    }
}
