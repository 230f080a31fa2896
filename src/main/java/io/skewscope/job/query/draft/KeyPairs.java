package io.skewscope.job.query.draft;

import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.job.query.plan.Exchanges;
import io.skewscope.spark.plan.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * A shuffle's keys and those that a condition holds equal to them, as the user's text can spell them.
 *
 * @param columns the columns that {@code own} reads
 * @param rest the condition's other conjuncts
 */
record KeyPairs(List<String> own, List<String> other, List<Attribute> columns, List<Expression> rest) {
    static List<Expression> conjuncts(Expression condition) {
        return condition instanceof And both
                ? Stream.concat(conjuncts(both.left()).stream(), conjuncts(both.right()).stream())
                        .toList()
                : List.of(condition);
    }

    /**
     * Returns empty unless each key has an equality whose two operands {@code fit}, the key's first.
     *
     * @param mayBeRenamed whether Spark may have moved the join below the SELECT that names its keys, as it does a semi join
     */
    static Optional<KeyPairs> of(
            ShuffleExchangeExec shuffle,
            List<Expression> conjuncts,
            boolean mayBeRenamed,
            BiPredicate<Expression, Expression> fit) {
        KeyPairs pairs =
                new KeyPairs(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(conjuncts));
        List<Expression> keys = Exchanges.keys(shuffle);
        for (int at = 0; at < keys.size(); at = pairs.own.size()) {
            Set<String> names = names(keys.get(at));
            boolean isTwoKeys =
                    at + 1 < keys.size() && keys.get(at + 1).nodeName().equals("IsNull");
            if (!pairs.take(isTwoKeys, fit.and((own, other) -> names(own).equals(names)))
                    && !(mayBeRenamed && pairs.take(isTwoKeys, fit))) {
                return Optional.empty();
            }
        }
        return Optional.of(pairs);
    }

    /** Spark shuffles an operand of {@code <=>} that may be null as two keys. */
    private boolean take(boolean isTwoKeys, BiPredicate<Expression, Expression> fit) {
        for (Expression conjunct : rest) {
            List<Expression> operands = Scala.children(conjunct, Expression.class);
            for (int side = 0; side < 2 && (conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe); side++) {
                Expression mine = operands.get(side);
                Expression theirs = operands.get(1 - side);
                if (!columnsOf(mine).isEmpty() && !columnsOf(theirs).isEmpty() && fit.test(mine, theirs)) {
                    own.addAll(spelled(mine, isTwoKeys && conjunct instanceof EqualNullSafe));
                    other.addAll(spelled(theirs, isTwoKeys && conjunct instanceof EqualNullSafe));
                    columns.addAll(columnsOf(mine));
                    return rest.remove(conjunct);
                }
            }
        }
        return false;
    }

    private static List<String> spelled(Expression operand, boolean isTwoKeys) {
        String sql = inner(operand).sql();
        return isTwoKeys
                ? List.of(
                        "coalesce(" + sql + ", "
                                + ((Expression) Scala.call(Literal$.MODULE$, "default", operand.dataType())).sql()
                                + ")",
                        "isnull(" + sql + ")")
                : List.of(sql);
    }

    /** Takes the marks off the columns that a subquery has from the query around it. */
    private static Expression inner(Expression operand) {
        return operand instanceof OuterReference outer ? (Expression) outer.e() : operand.mapChildren(KeyPairs::inner);
    }

    static List<Attribute> columnsOf(Expression operand) {
        return Scala.tree(inner(operand), Expression.class)
                .flatMap(part -> part instanceof Attribute column ? Stream.of(column) : Stream.empty())
                .toList();
    }

    private static Set<String> names(Expression operand) {
        return columnsOf(operand).stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT).replaceAll("#\\d+l?", ""))
                .collect(Collectors.toSet());
    }

    boolean areSurelyOf(ShuffleExchangeExec shuffle) {
        return columns.stream().allMatch(shuffle.outputSet()::contains);
    }

    /** Returns the salt that a row of the shuffle picks, or empty if the scope has nothing but its key to hash. */
    Optional<SaltColumn> picking(ShuffleExchangeExec shuffle, List<Attribute> scope) {
        return RepeatableColumns.hashed(shuffle, scope, Attribute::sql)
                .map(hashed -> new SaltColumn(SaltColumn.Use.PICK, own, hashed));
    }

    /** Returns a conjunct that holds whenever the keys are equal, and adds a column to them that depends on them alone. */
    Serializable[] isolating() {
        return new Serializable[] {
            new SaltColumn(SaltColumn.Use.ONLY, own, ""), " = ", new SaltColumn(SaltColumn.Use.ONLY, other, "")
        };
    }
}
