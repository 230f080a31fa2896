package io.skewscope.job.query.spark;

import io.skewscope.base.text.Labels;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.input.profile.SavedStage;
import io.skewscope.job.query.rewrite.Rewrite;
import io.skewscope.model.plan.SplitRule;
import io.skewscope.model.plan.StageLabel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The shuffles that one set of tasks reads together, and what those tasks do with them. */
final class PlannedStage {
    final List<ShuffleExchangeExec> shuffles = new ArrayList<>();
    Rows rows = new Rows.Read(0);

    @Nullable
    String join;

    boolean outputIsBound;
    boolean keepsKeysTogether;

    /** Whether a node that was visited so far may output fewer rows than {@link #rows} predicts. */
    private boolean filters;

    /** Whether the stage's only join reads both of its shuffles with nothing but sorts in between. */
    boolean joinsDirectly;

    private PlannedStage() {}

    /** Returns the stage of a scan, which has no shuffles. */
    static PlannedStage ofScan() {
        return new PlannedStage();
    }

    /**
     * Returns all stages of a plan, in the order in which they run. A reused shuffle is the same object in each stage
     * that reads it.
     */
    static List<PlannedStage> allOf(SparkPlan plan) {
        List<PlannedStage> all = new ArrayList<>();
        collect(plan, all, Collections.newSetFromMap(new IdentityHashMap<>()));
        return all;
    }

    private static void collect(SparkPlan top, List<PlannedStage> all, Set<SparkPlan> seen) {
        if (seen.add(top)) {
            PlannedStage stage = new PlannedStage();
            Rows rows = stage.walk(top, below -> collect(below, all, seen));
            if (rows != null) {
                stage.rows = rows;
                all.add(stage);
            }
        }
    }

    /**
     * Returns the node's output rows, or null if no counted shuffle feeds it. The top node of each other stage that is
     * found is passed to {@code others}.
     */
    private @Nullable Rows walk(SparkPlan reached, Consumer<SparkPlan> others) {
        SparkPlan node = reached instanceof ReusedExchangeExec reused ? reused.child() : reached;
        Scala.list(node, "subqueries", SparkPlan.class).forEach(others);
        List<SparkPlan> children = Scala.children(node, SparkPlan.class);
        if (node instanceof Exchange || node instanceof UnionExec || node instanceof CartesianProductExec) {
            children.forEach(others);
            if (node instanceof ShuffleExchangeExec shuffle
                    && kindOf(shuffle).isPresent()
                    && (shuffles.isEmpty() || kindOf(shuffle).get() == kind())) {
                shuffles.add(shuffle);
                return new Rows.Read(shuffles.size() - 1);
            }
            return null;
        }
        List<Rows> inputs = children.stream()
                .flatMap(child -> Stream.ofNullable(walk(child, others)))
                .toList();
        if (inputs.isEmpty()) {
            return null;
        }
        if (node instanceof ShuffledJoin joining) {
            return joined(joining, inputs);
        }
        if (node instanceof BaseAggregateExec aggregate
                && aggregate.requiredChildDistributionExpressions().isDefined()) {
            keepsKeysTogether = true;
            if (Scala.list(aggregate, "groupingExpressions", Expression.class).size()
                    == keys(shuffles.get(0)).size()) {
                return new Rows.OneForEachKey(inputs.get(0));
            }
        }
        keepsKeysTogether |= node.nodeName().equals("Window");
        filters |= !node.nodeName().matches("Sort|Project|Window|InputAdapter|WholeStageCodegen.*");
        return inputs.get(0);
    }

    /** Returns a join's output rows. A bucketed side has no shuffle, and then the join's real output is unknown. */
    private Rows joined(ShuffledJoin node, List<Rows> inputs) {
        String name = node.joinType().toString();
        joinsDirectly = join == null
                && Scala.children((SparkPlan) node, SparkPlan.class).stream().allMatch(PlannedStage::isAShuffle);
        join = name;
        keepsKeysTogether = false;
        outputIsBound |= filters
                || node.condition().isDefined()
                || Scala.list(node, "leftKeys", Expression.class).size()
                        > keys(shuffles.get(0)).size();
        int preserved = name.equals("RightOuter") ? 1 : 0;
        JoinKind kind = JoinKind.named(name).orElse(null);
        return kind == null || inputs.size() < 2
                ? inputs.get(0)
                : new Rows.Join(kind, inputs.get(preserved), inputs.get(1 - preserved));
    }

    private static boolean isAShuffle(SparkPlan node) {
        return node.nodeName().matches("Sort|InputAdapter|WholeStageCodegen.*")
                ? isAShuffle(Scala.children(node, SparkPlan.class).get(0))
                : node instanceof ShuffleExchangeExec || node instanceof ReusedExchangeExec;
    }

    /** Returns empty for a shuffle that is even by construction, since it deals its rows round-robin. */
    static Optional<StageLabel.Kind> kindOf(ShuffleExchangeExec shuffle) {
        Partitioning partitioning = shuffle.outputPartitioning();
        return Optional.ofNullable(
                partitioning instanceof HashPartitioning
                        ? StageLabel.Kind.BY_KEY
                        : partitioning instanceof RangePartitioning
                                ? StageLabel.Kind.BY_RANGE
                                : partitioning.numPartitions() == 1 ? StageLabel.Kind.TO_ONE : null);
    }

    StageLabel.Kind kind() {
        return shuffles.isEmpty()
                ? StageLabel.Kind.SCAN
                : kindOf(shuffles.get(0)).orElseThrow();
    }

    /** Returns what a shuffle partitions by. A single partition has one constant for a key. */
    static List<Expression> keys(ShuffleExchangeExec shuffle) {
        Partitioning partitioning = shuffle.outputPartitioning();
        return switch (kindOf(shuffle).orElseThrow()) {
            case BY_KEY -> Scala.list(partitioning, "expressions", Expression.class);
            case BY_RANGE ->
                Scala.list(partitioning, "ordering", SortOrder.class).stream()
                        .map(SortOrder::child)
                        .toList();
            case TO_ONE, SCAN -> List.of(new Literal(UTF8String.fromString("all rows"), DataTypes.StringType));
        };
    }

    SavedStage.Shape shape(long scannedRows) {
        return new SavedStage.Shape(
                Labels.of(kind()),
                Labels.of(SplitRule.of(
                        shuffles.stream()
                                .map(shuffle -> shuffle.shuffleOrigin().toString())
                                .toList(),
                        joinsDirectly)),
                scannedRows,
                null);
    }

    boolean followsTheSetting() {
        return shuffles.stream()
                .noneMatch(shuffle -> shuffle.shuffleOrigin().toString().equals("REPARTITION_BY_NUM"));
    }

    /** Returns what tells this stage from others, by so many of its keys. */
    List<Rewrite.Side> sides(int keys) {
        return shuffles.stream().map(shuffle -> side(shuffle, keys)).toList();
    }

    static Rewrite.Side side(ShuffleExchangeExec shuffle, int keys) {
        return new Rewrite.Side(
                keys(shuffle).stream().limit(keys).map(PlannedStage::spelled).toList(),
                Scala.list(shuffle, "output", Attribute.class).stream()
                        .map(Attribute::name)
                        .filter(name -> !name.matches("skew_salt|_w\\d+|_groupingexpression.*"))
                        .map(name -> name.replaceAll("#\\d+L?", ""))
                        .collect(Collectors.toSet()));
    }

    /** Spells a key alike in every plan of the query. */
    static String spelled(Expression key) {
        return QueryNames.sql(key, "").replaceAll("#\\d+L?", "");
    }
}
