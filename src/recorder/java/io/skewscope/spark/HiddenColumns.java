package io.skewscope.spark;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/** The columns whose values stay out of the log: those that the user named, and whatever is computed from them. */
final class HiddenColumns {
    private static final String SETTING = "spark.skewscope.hide";

    private final Set<String> names;

    /** {@code sources} has what {@link #sourcesIn} found in the session's queries. */
    HiddenColumns(SparkPlan exchange, Set<String> sources) {
        names = named(exchange.conf());
        if (!names.isEmpty()) {
            names.addAll(sources);
            follow(exchange);
        }
    }

    private static Set<String> named(SQLConf settings) {
        return Arrays.stream(settings.getConfString(SETTING, "").split(","))
                .map(name -> name.trim().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(HashSet::new));
    }

    /**
     * Returns the columns that a named column is computed from in an analysed query. They are hidden too, since the
     * optimizer may replace the named column by its expression.
     */
    static Set<String> sourcesIn(LogicalPlan query) {
        Set<String> names = named(query.conf());
        Set<String> given = new HashSet<>(names);
        Deque<LogicalPlan> waiting = new ArrayDeque<>(Arrays.asList(query));
        while (!names.isEmpty() && !waiting.isEmpty()) {
            LogicalPlan node = waiting.remove();
            for (Expression column : Scala.list(node, "expressions", Expression.class)) {
                if (column instanceof Alias && names.contains(nameOf((Alias) column))) {
                    Scala.list(column.references(), "toSeq", Attribute.class)
                            .forEach(source -> names.add(nameOf(source)));
                }
            }
            waiting.addAll(Scala.list(node, "children", LogicalPlan.class));
        }
        names.removeAll(given);
        return names;
    }

    List<Boolean> among(List<Expression> keys) {
        return keys.stream().map(key -> names.contains("*") || readsOne(key)).collect(Collectors.toList());
    }

    private static String nameOf(NamedExpression column) {
        return column.name().toLowerCase(Locale.ROOT);
    }

    private boolean readsOne(Expression expression) {
        return expression instanceof Attribute
                ? names.contains(nameOf((Attribute) expression))
                : Scala.list(expression, "children", Expression.class).stream().anyMatch(this::readsOne);
    }

    /** Adds the names of the columns that this node, or one below it, makes from hidden ones. */
    private void follow(SparkPlan node) {
        List<SparkPlan> below = below(node);
        below.forEach(this::follow);
        Set<String> accountedFor = below.stream()
                .flatMap(child -> Scala.list(child, "output", Attribute.class).stream())
                .map(HiddenColumns::nameOf)
                .collect(Collectors.toCollection(HashSet::new));
        List<Expression> expressions = Scala.list(node, "expressions", Expression.class);
        for (Expression expression : expressions) {
            if (expression instanceof NamedExpression && !(expression instanceof Attribute)) {
                accountedFor.add(nameOf((NamedExpression) expression));
                if (readsOne(expression)) {
                    names.add(nameOf((NamedExpression) expression));
                }
            }
        }
        // Any other new column, such as a Python function's result, may come from all that the node reads.
        if (!below.isEmpty() && expressions.stream().anyMatch(this::readsOne)) {
            Scala.list(node, "output", Attribute.class).stream()
                    .map(HiddenColumns::nameOf)
                    .filter(name -> !accountedFor.contains(name))
                    .forEach(names::add);
        }
    }

    /** Returns the node's children, or the plan that it stands for. */
    private static List<SparkPlan> below(SparkPlan node) {
        if (node instanceof QueryStageExec) {
            return Arrays.asList(((QueryStageExec) node).plan());
        } else if (node instanceof ReusedExchangeExec) {
            return Arrays.asList(((ReusedExchangeExec) node).child());
        } else if (node instanceof AdaptiveSparkPlanExec) {
            return Arrays.asList(((AdaptiveSparkPlanExec) node).inputPlan());
        } else if (node instanceof InMemoryTableScanExec) {
            return Arrays.asList(((InMemoryTableScanExec) node).relation().cachedPlan());
        }
        return Scala.list(node, "children", SparkPlan.class);
    }
}
