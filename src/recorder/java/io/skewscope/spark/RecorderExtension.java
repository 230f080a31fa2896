package io.skewscope.spark;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
    private final Set<String> sourcesOfHidden = ConcurrentHashMap.newKeySet();

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        OffSwitch.attempt(() -> extensions.injectCheckRule(session -> query -> {
            OffSwitch.attempt(() -> sourcesOfHidden.addAll(HiddenColumns.sourcesIn(query)));
            return BoxedUnit.UNIT;
        }));
        OffSwitch.attempt(() -> extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
                return new AddRecorders();
            }
        }));
        return BoxedUnit.UNIT;
    }

    private final class AddRecorders extends Rule<SparkPlan> {
        @Override
        public SparkPlan apply(SparkPlan plan) {
            SparkPlan[] result = {plan};
            OffSwitch.attempt(() -> result[0] = withRecorders(plan));
            return result[0];
        }
    }

    private SparkPlan withRecorders(SparkPlan plan) {
        SparkPlan below = plan.mapChildren(this::withRecorders);
        return isRecordable(below)
                ? below.mapChildren(child -> new RecordKeysExec(
                        new ShuffleKeys((ShuffleExchangeExec) below, new HiddenColumns(below, sourcesOfHidden)), child))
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
