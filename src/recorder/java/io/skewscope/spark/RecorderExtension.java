package io.skewscope.spark;

import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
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
    private final HiddenColumns hidden = new HiddenColumns();
    private final RecordedQueries queries = new RecordedQueries();

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        OffSwitch.attempt(() -> extensions.injectCheckRule(session -> query -> {
            OffSwitch.attempt(() -> hidden.learn(query));
            return BoxedUnit.UNIT;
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
            OffSwitch.attempt(() -> result[0] = queries.includeCurrent(spark) ? withRecorders(plan) : plan);
            return result[0];
        }
    }

    private SparkPlan withRecorders(SparkPlan plan) {
        SparkPlan below = plan.mapChildren(this::withRecorders);
        return isRecordable(below)
                ? below.mapChildren(
                        child -> new RecordKeysExec(new ShuffleKeys((ShuffleExchangeExec) below, hidden), child))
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
