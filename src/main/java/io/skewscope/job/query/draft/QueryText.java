package io.skewscope.job.query.draft;

import static java.util.stream.Collectors.joining;

import io.skewscope.job.query.plan.Plans;
import io.skewscope.job.query.plan.QueryNames;
import io.skewscope.job.query.rewrite.Select;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.job.query.rewrite.Substitution;
import io.skewscope.spark.plan.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.Origin;

/** The user's statements, with the places in them that the nodes of an analysed plan came from. */
final class QueryText {
    /** The tokens of one statement from {@code first} up to, but not including, {@code end}. */
    record Place(int statement, SqlTokens tokens, int first, int end) {
        Optional<Select> select() {
            return first < tokens.size() ? Select.around(statement, tokens, first) : Optional.empty();
        }
    }

    private static final Pattern TEMPORARY_VIEW =
            Pattern.compile("(?i)CREATE\\s+(OR\\s+REPLACE\\s+)?(GLOBAL\\s+)?TEMP(ORARY)?\\s+VIEW\\b");

    final List<String> statements;
    private final List<Substitution> read;
    private final Map<Integer, SqlTokens> tokens = new HashMap<>();

    private final List<LogicalPlan> nodes;
    private final Map<Select, List<Attribute>> columns = new HashMap<>();

    QueryText(List<Substitution> read, LogicalPlan query) {
        nodes = Plans.nodes(query).toList();
        this.read = read;
        statements = read.stream().map(Substitution::statement).toList();
    }

    SqlTokens tokens(int statement) {
        return tokens.computeIfAbsent(statement, any -> new SqlTokens(statements.get(statement)));
    }

    /** Returns the query and the temporary views, the last first. These are the statements that may be changed. */
    List<Integer> changeable() {
        return IntStream.iterate(statements.size() - 1, at -> at >= 0, at -> at - 1)
                .filter(at -> at == statements.size() - 1
                        || TEMPORARY_VIEW.matcher(statements.get(at)).lookingAt())
                .boxed()
                .toList();
    }

    /** Returns empty for a node from elsewhere, such as a stored view. */
    Optional<Place> of(LogicalPlan node) {
        return of(node.origin());
    }

    Optional<Place> of(Origin origin) {
        if (origin.sqlText().isEmpty()
                || origin.startIndex().isEmpty()
                || origin.stopIndex().isEmpty()) {
            return Optional.empty();
        }
        // Spark 4.1 keeps the statement as it was typed, though its positions are those after substitution.
        int typed = statements.indexOf(origin.sqlText().get());
        String parsed = typed < 0 ? origin.sqlText().get() : read.get(typed).text();
        return changeable().stream()
                .filter(at -> read.get(at).text().contains(parsed))
                .findFirst()
                .map(statement -> {
                    // Spark's parser counts code points.
                    Substitution own = read.get(statement);
                    IntUnaryOperator token = index -> tokens(statement)
                            .at(own.inStatement(own.text().lastIndexOf(parsed) + parsed.offsetByCodePoints(0, index)));
                    return new Place(
                            statement,
                            tokens(statement),
                            token.applyAsInt((Integer) origin.startIndex().get()),
                            token.applyAsInt((Integer) origin.stopIndex().get()) + 1);
                });
    }

    /** Returns the plan's nodes of one type, parents first. */
    <T> Stream<T> nodes(Class<T> type) {
        return nodes.stream().filter(type::isInstance).map(type::cast);
    }

    <T> Stream<T> expressions(Class<T> type) {
        return nodes.stream()
                .flatMap(node -> Scala.list(node, "expressions", Expression.class).stream())
                .flatMap(expression -> Scala.tree(expression, Expression.class))
                .filter(type::isInstance)
                .map(type::cast);
    }

    Stream<Select> selects() {
        return changeable().stream().flatMap(statement -> Select.allIn(statement, tokens(statement)));
    }

    Optional<Select> selectOf(LogicalPlan node) {
        return of(node).flatMap(Place::select);
    }

    /** Returns the columns of the outermost node that lies between two tokens. */
    private List<Attribute> columnsWithin(Select select, int first, int end) {
        return nodes.stream()
                .filter(node -> of(node).filter(place ->
                                place.statement == select.statement() && place.first >= first && place.end <= end)
                        .isPresent())
                .findFirst()
                .map(node -> Scala.list(node, "output", Attribute.class))
                .orElse(List.of());
    }

    /** Returns the columns of a SELECT's FROM clause. */
    List<Attribute> columnsOf(Select select) {
        return columns.computeIfAbsent(select, any -> columnsWithin(select, select.from(), select.endOfFrom()));
    }

    /** Lists the names of the columns that a SELECT gives. */
    Optional<String> outputOf(Select select) {
        return columnsWithin(select, select.first(), select.end()).stream()
                .map(column -> QueryNames.quoted(column.name()))
                .reduce((one, next) -> one + ", " + next);
    }

    /** Returns the columns of the relation that a column is named by. */
    Stream<Attribute> columnsBeside(Attribute column) {
        return nodes(SubqueryAlias.class)
                .filter(named -> named.outputSet().contains(column)
                        && QueryNames.qualifier(column).equals(Optional.of(QueryNames.quoted(named.alias()))))
                .limit(1)
                .flatMap(named -> Scala.list(named, "output", Attribute.class).stream());
    }

    /** Keeps the columns that a draft adds to a FROM clause out of the SELECT's own, or returns empty if that can't be done. */
    Optional<Draft> withoutAddedColumns(Select select, Draft draft) {
        return select.spellingOut(() -> spelledOut(select)).map(draft::and);
    }

    /** Lists the columns of a FROM clause, as {@code a.*, b.*} where that gives them in their order. */
    private String spelledOut(Select select) {
        List<Attribute> all = columnsOf(select);
        boolean hasUsing = select.tokens().next(select.from(), "USING NATURAL") < select.endOfFrom();
        return !hasUsing
                        && all.stream()
                                .allMatch(column -> QueryNames.qualifier(column).isPresent())
                ? all.stream()
                        .map(column -> QueryNames.qualifier(column).orElseThrow() + ".*")
                        .distinct()
                        .collect(joining(", "))
                : all.stream()
                        .map(column -> QueryNames.qualifier(column)
                                        .map(name -> name + ".")
                                        .orElse("")
                                + QueryNames.quoted(column.name()))
                        .collect(joining(", "));
    }

    /** Spells each item with its number, from 1. */
    static String listed(List<String> items, BiFunction<String, Integer, String> spelling, String separator) {
        return IntStream.range(0, items.size())
                .mapToObj(at -> spelling.apply(items.get(at), at + 1))
                .collect(joining(separator));
    }
}
