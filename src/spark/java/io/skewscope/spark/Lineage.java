package io.skewscope.spark;

import io.skewscope.spark.plan.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Follows hidden values through a logical or a physical plan. It goes by the columns' names, so it may hide too much but
 * not too little.
 */
final class Lineage {
    /** Matches the leaves whose rows a program made, from columns that the plan does not show. */
    private static final Pattern UNTRACEABLE = Pattern.compile("(External)?RDDScanExec");

    /** The names, in lower case, of the columns that may hold a hidden value. */
    final Set<String> hidden;

    private final Set<String> named;
    private final Pattern redacted;
    private final Set<String> matched;
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Each of the {@code named} that a column turns out to have is added to {@code matched}. */
    Lineage(Set<String> named, Pattern redacted, Set<String> matched) {
        this.named = new HashSet<>(named);
        this.redacted = redacted;
        this.matched = matched;
        hidden = new HashSet<>(named);
    }

    /** Goes over the plan until no more names are hidden, since a join or an alias also hides columns below it. */
    void follow(QueryPlan<?> plan) {
        for (int known = -1; known < hidden.size() + named.size(); visit(plan)) {
            known = hidden.size() + named.size();
            visited.clear();
        }
    }

    private boolean isHidden(String name) {
        String plain = name.toLowerCase(Locale.ROOT);
        if (named.contains(plain)) {
            matched.add(plain);
        }
        return hidden.contains(plain) || redacted.matcher(name).find();
    }

    private void hide(NamedExpression column) {
        hidden.add(column.name().toLowerCase(Locale.ROOT));
    }

    /** Returns whether the expression's value may come from a hidden column or field. */
    boolean reads(Expression value) {
        if (value instanceof Attribute) {
            // Both are asked, so that each name is noted as matched.
            return Boolean.logicalOr(isHidden(((Attribute) value).name()), hasHiddenField(value.dataType()));
        }
        if (value instanceof PlanExpression) {
            return output((QueryPlan<?>) Scala.call(value, "plan")).stream().anyMatch(this::reads);
        }
        if (value instanceof Literal && value.dataType() instanceof StringType) {
            // Text can name a field, as a map's key or a JSON path does.
            return Arrays.stream(String.valueOf(((Literal) value).value()).split("\\W+"))
                    .anyMatch(this::isHidden);
        }
        return ((value instanceof GetStructField) && isHidden(((GetStructField) value).extractFieldName()))
                || ((value instanceof GetArrayStructFields)
                        && isHidden(((GetArrayStructFields) value).field().name()))
                || Scala.children(value, Expression.class).stream().anyMatch(this::reads);
    }

    private boolean hasHiddenField(DataType type) {
        return type.existsRecursively(part -> part instanceof StructType
                && Arrays.stream(((StructType) part).fieldNames())
                                .filter(this::isHidden)
                                .count()
                        > 0);
    }

    private static List<Attribute> output(QueryPlan<?> node) {
        return Scala.list(node, "output", Attribute.class);
    }

    private void visit(QueryPlan<?> node) {
        if (!visited.add(node)) {
            return;
        }
        List<QueryPlan<?>> below = below(node);
        below.forEach(this::visit);
        Scala.list(node, "subqueries", Object.class).forEach(query -> visit((QueryPlan<?>) query));
        output(node).forEach(this::reads);
        String kind = node.getClass().getSimpleName();
        if (kind.matches("Union(Exec)?|ReusedExchangeExec|InMemoryRelation|Intersect|Except")) {
            below.forEach(child -> tieByPosition(output(node), output(child)));
        } else if (!named.isEmpty() && UNTRACEABLE.matcher(kind).matches()) {
            output(node).forEach(this::hide);
        } else if (!below.isEmpty()) {
            followExpressions(node, below);
        }
    }

    private void tieByPosition(List<Attribute> own, List<Attribute> below) {
        for (int at = 0; at < own.size(); at++) {
            if (reads(below.get(at))) {
                hide(own.get(at));
            }
        }
    }

    private void followExpressions(QueryPlan<?> node, List<QueryPlan<?>> below) {
        Set<ExprId> accountedFor = below.stream()
                .flatMap(child -> output(child).stream())
                .map(Attribute::exprId)
                .collect(Collectors.toCollection(HashSet::new));
        List<Expression> expressions = Scala.list(node, "expressions", Expression.class);
        for (Expression expression : expressions) {
            followEqualities(expression);
            if (expression instanceof Alias) {
                Alias column = (Alias) expression;
                accountedFor.add(column.exprId());
                if (named.contains(column.name().toLowerCase(Locale.ROOT))) {
                    // The optimizer may put the expression in place of the named column.
                    columnsOf(column).forEach(source -> named.add(source.name().toLowerCase(Locale.ROOT)));
                    columnsOf(column).forEach(this::hide);
                }
                if (reads(column)) {
                    hide(column);
                }
            }
        }
        // Any other new column may come from all that the node is given, as a Python function's result does.
        List<Attribute> others = output(node).stream()
                .filter(column -> !accountedFor.contains(column.exprId()))
                .collect(Collectors.toList());
        boolean takesWholeRows = node.nodeName().matches(".*(InPandas|InArrow|Script).*");
        if (!others.isEmpty()
                && (takesWholeRows ? below.stream().flatMap(child -> output(child).stream()) : expressions.stream())
                        .anyMatch(this::reads)) {
            others.forEach(this::hide);
        }
    }

    /** A column that is compared with a hidden one, as in a join, holds the same values. */
    private void followEqualities(Expression part) {
        List<Expression> sides = Scala.children(part, Expression.class);
        if ((part instanceof EqualTo || part instanceof EqualNullSafe || part instanceof InSubquery)
                && sides.stream().anyMatch(side -> !(side instanceof Literal) && reads(side))) {
            sides.stream()
                    .filter(side -> !reads(side))
                    .forEach(side -> columnsOf(side).forEach(this::hide));
        }
        sides.forEach(this::followEqualities);
    }

    private static List<Attribute> columnsOf(Expression value) {
        return value instanceof PlanExpression
                ? output((QueryPlan<?>) Scala.call(value, "plan"))
                : Scala.list(value.references(), "toSeq", Attribute.class);
    }

    /** Returns the node's children, or the plan that it stands for. */
    private static List<QueryPlan<?>> below(QueryPlan<?> node) {
        List<QueryPlan<?>> below = new ArrayList<>();
        if (node instanceof QueryStageExec) {
            below.add(((QueryStageExec) node).plan());
        } else if (node instanceof ReusedExchangeExec) {
            below.add(((ReusedExchangeExec) node).child());
        } else if (node instanceof AdaptiveSparkPlanExec) {
            below.add(((AdaptiveSparkPlanExec) node).inputPlan());
        } else if (node instanceof InMemoryTableScanExec) {
            below.add(((InMemoryTableScanExec) node).relation());
        } else if (node instanceof InMemoryRelation) {
            below.add(((InMemoryRelation) node).cachedPlan());
        } else {
            Scala.list(node, "children", Object.class).forEach(child -> below.add((QueryPlan<?>) child));
        }
        return below;
    }
}
