package io.skewscope.job.query.spark;

import io.skewscope.spark.plan.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Finds the columns that have the same values when a map runs again. A salt may hash only those: if a retried map sent a
 * row elsewhere, the job would succeed with rows lost and doubled.
 */
final class RepeatableColumns {
    private RepeatableColumns() {}

    /** Returns the shuffle's repeatable columns, or none if they are only its key's. */
    static List<Attribute> besideTheKey(ShuffleExchangeExec shuffle) {
        List<Attribute> columns = of(shuffle);
        return columns.stream()
                        .allMatch(column -> Exchanges.keys(shuffle).stream().anyMatch(column::semanticEquals))
                ? List.of()
                : columns;
    }

    /** A column that can't be traced to a table, such as an aggregate's or a script's, is not repeatable. */
    private static List<Attribute> of(SparkPlan node) {
        List<Attribute> output = output(node);
        List<SparkPlan> children = node instanceof ReusedExchangeExec reused
                ? List.of(reused.child())
                : Scala.children(node, SparkPlan.class);
        if (children.isEmpty()) {
            return output;
        }
        if (node instanceof UnionExec || node instanceof ReusedExchangeExec) {
            boolean[] varies = new boolean[output.size()];
            for (SparkPlan child : children) {
                List<Attribute> all = output(child);
                List<Attribute> repeatable = of(child);
                IntStream.range(0, varies.length).forEach(at -> varies[at] |= !repeatable.contains(all.get(at)));
            }
            return IntStream.range(0, varies.length)
                    .filter(at -> !varies[at])
                    .mapToObj(output::get)
                    .toList();
        }
        Set<ExprId> known = children.stream()
                .flatMap(child -> of(child).stream())
                .map(Attribute::exprId)
                .collect(Collectors.toCollection(HashSet::new));
        Scala.list(node, "expressions", Alias.class).stream()
                .filter(alias -> isRepeatable(alias, known))
                .forEach(alias -> known.add(alias.exprId()));
        if (node instanceof GenerateExec exploding && isRepeatable((Expression) exploding.generator(), known)) {
            Scala.list(node, "generatorOutput", Attribute.class).forEach(column -> known.add(column.exprId()));
        }
        return output.stream().filter(column -> known.contains(column.exprId())).toList();
    }

    private static List<Attribute> output(SparkPlan node) {
        return Scala.list(node, "output", Attribute.class);
    }

    /** Spark calls a window function deterministic, though rows that tie may swap their numbers. */
    private static boolean isRepeatable(Expression value, Set<ExprId> known) {
        return value.deterministic()
                && Scala.tree(value, Expression.class)
                        .allMatch(part -> part instanceof Attribute column
                                ? known.contains(column.exprId())
                                : !(part instanceof WindowExpression));
    }
}
