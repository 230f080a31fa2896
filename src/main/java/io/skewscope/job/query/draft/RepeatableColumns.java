package io.skewscope.job.query.draft;

import io.skewscope.job.query.plan.Exchanges;
import io.skewscope.spark.plan.LiveNode;
import io.skewscope.spark.plan.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

    /** Spells those of the shuffle's repeatable columns that the scope has by name, or returns empty if they are only its key's. */
    static Optional<String> hashed(
            ShuffleExchangeExec shuffle, List<Attribute> scope, Function<Attribute, String> spelling) {
        List<String> hashed = new ArrayList<>();
        boolean hasMore = false;
        for (Attribute column : of(shuffle)) {
            Optional<Attribute> same = scope.stream()
                    .filter(other -> other.name().equalsIgnoreCase(column.name())
                            && !column.dataType().catalogString().matches(".*(map<|variant).*"))
                    .max(Comparator.comparing(other -> other.exprId().equals(column.exprId())));
            same.map(spelling).filter(sql -> !hashed.contains(sql)).ifPresent(hashed::add);
            hasMore |= same.isPresent() && Exchanges.keys(shuffle).stream().noneMatch(column::semanticEquals);
        }
        return hasMore ? Optional.of(String.join(", ", hashed)) : Optional.empty();
    }

    /** Returns whether the shuffle's input gives the same rows wherever it is written a second time. */
    static boolean areAll(ShuffleExchangeExec shuffle) {
        return new LiveNode(shuffle)
                .all()
                .allMatch(node -> !node.nodeName().matches(".*(Limit|Sample|TakeOrdered|Window|Script).*")
                        && Scala.list(node, "expressions", Expression.class).stream()
                                .allMatch(Expression::deterministic));
    }

    /** A column that can't be traced to a table, such as an aggregate's or a script's, is not repeatable. */
    private static List<Attribute> of(SparkPlan node) {
        List<Attribute> output = output(node);
        List<SparkPlan> children = Exchanges.inputsOf(node);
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
