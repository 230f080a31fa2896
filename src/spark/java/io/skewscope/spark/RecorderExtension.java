package io.skewscope.spark;

import io.skewscope.spark.plan.LiveNode;
import io.skewscope.spark.plan.PlannedStage;
import io.skewscope.spark.plan.Scala;
import io.skewscope.spark.plan.StageWork;
import java.util.function.Predicate;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Puts a {@link RecordKeysExec} under each hash exchange. A columnar rule is the last hook that sees a stage's plan, so
 * the planner and adaptive execution have made their choices by then.
 */
public final class RecorderExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    private static final TreeNodeTag<StageWork> READER = new TreeNodeTag<>("skewscope.reader");

    private final HiddenColumns hidden = new HiddenColumns();
    private final RecordedQueries queries = new RecordedQueries();

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        OffSwitch.attempt(() -> extensions.injectCheckRule(session -> query -> {
            OffSwitch.attempt(() -> hidden.learn(query));
            return BoxedUnit.UNIT;
        }));
        OffSwitch.attempt(() -> extensions.injectQueryStagePrepRule(session -> new Rule<SparkPlan>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                OffSwitch.attempt(() -> noteReaders(plan, shuffle -> true));
                return plan;
            }
        }));
        OffSwitch.attempt(() -> extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return new AddRecorders(session.sparkContext());
            }
        }));
        return BoxedUnit.UNIT;
    }

    private final class AddRecorders extends Rule<SparkPlan> {
        private final SparkContext spark;

        AddRecorders(SparkContext spark) {
            this.spark = spark;
        }

        @Override
        public SparkPlan apply(SparkPlan plan) {
            SparkPlan[] result = {plan};
            OffSwitch.attempt(() -> result[0] = queries.includeCurrent(spark)
                    ? withRecorders(noteReaders(
                            plan, shuffle -> shuffle.getTagValue(READER).isEmpty()))
                    : plan);
            return result[0];
        }
    }

    /** Tags shuffles with what their readers do. Under adaptive execution the whole plan is seen only before it is cut into stages. */
    private static SparkPlan noteReaders(SparkPlan plan, Predicate<SparkPlan> wanted) {
        for (PlannedStage<LiveNode> stage : PlannedStage.allOf(new LiveNode(plan))) {
            stage.shuffles.stream()
                    .map(shuffle -> shuffle.plan)
                    .filter(wanted)
                    .forEach(shuffle -> shuffle.setTagValue(READER, stage.work));
        }
        return plan;
    }

    private SparkPlan withRecorders(SparkPlan plan) {
        scala.Option<StageWork> reader = plan.getTagValue(READER);
        SparkPlan below = plan.mapChildren(this::withRecorders);
        return isRecordable(below)
                ? below.mapChildren(child -> new RecordKeysExec(
                        new ShuffleKeys((ShuffleExchangeExec) below, hidden, reader.isEmpty() ? null : reader.get()),
                        child))
                : below;
    }

    /** A key is computed once more to be recorded, so it must give the same value and start no query. */
    private static boolean isRecordable(SparkPlan node) {
        return node instanceof ShuffleExchangeExec
                && node.outputPartitioning() instanceof HashPartitioning
                && ((Expression) node.outputPartitioning()).deterministic()
                && Scala.list(node, "subqueries", Object.class).isEmpty()
                && !(((ShuffleExchangeExec) node).child() instanceof RecordKeysExec);
    }
}
