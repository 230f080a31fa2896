package io.skewscope.job.query.draft;

import static java.util.stream.Collectors.joining;

import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.job.query.plan.QueryNames;
import io.skewscope.job.query.rewrite.Edit;
import io.skewscope.job.query.rewrite.Select;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.spark.plan.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Drafts changes to the joins that a WHERE clause makes: between the items of a FROM clause, or with a subquery. */
record WhereEdits(QueryText text, Select select, List<Expression> conjuncts) {
    static Stream<WhereEdits> allIn(QueryText text) {
        // Above an aggregate or a projection, a filter is a HAVING or the like.
        Stream<WhereEdits> filters = text.nodes(Filter.class)
                .filter(filter -> !(filter.child() instanceof Aggregate || filter.child() instanceof Project))
                .flatMap(filter -> text
                        .selectOf(filter)
                        .map(select -> new WhereEdits(text, select, KeyPairs.conjuncts(filter.condition())))
                        .stream());
        return Stream.concat(filters, text.expressions(InSubquery.class).flatMap(in -> ofIn(in, text).stream()));
    }

    /** An IN holds its values equal to its subquery's columns. */
    private static Optional<WhereEdits> ofIn(InSubquery in, QueryText text) {
        LogicalPlan plan = in.query().plan();
        return plainSelect(plan instanceof Distinct distinct ? distinct.child() : plan, text)
                .map(select -> {
                    List<Expression> values = Scala.list(in, "values", Expression.class);
                    List<Expression> columns = Scala.list(
                            plan instanceof Distinct distinct ? distinct.child() : plan,
                            "projectList",
                            Expression.class);
                    return new WhereEdits(
                            text,
                            select,
                            IntStream.range(0, values.size())
                                    .<Expression>mapToObj(at -> new EqualTo(
                                            values.get(at),
                                            columns.get(at) instanceof Alias named ? named.child() : columns.get(at)))
                                    .toList());
                });
    }

    /** Returns the plan's SELECT if it only picks rows and columns. */
    private static Optional<Select> plainSelect(LogicalPlan plan, QueryText text) {
        return plan instanceof Project project
                        && !project.child().nodeName().matches("Project|Aggregate|Window|Generate")
                ? text.selectOf(plan).filter(select -> select.endOfWhere() == select.end())
                : Optional.empty();
    }

    /** Leaves each subquery of an EXISTS or an IN one row for each value that is tested. */
    static Stream<Draft> distinct(QueryText text) {
        return Stream.concat(
                text.expressions(Exists.class)
                        .flatMap(exists -> plainSelect(exists.plan(), text)
                                .flatMap(select -> ((Project) exists.plan()).child() instanceof Filter filter
                                        ? new WhereEdits(text, select, KeyPairs.conjuncts(filter.condition()))
                                                .distinctBelowItsTest()
                                        : Optional.empty())
                                .stream()),
                text.expressions(InSubquery.class)
                        .flatMap(in -> plainSelect(in.query().plan(), text).stream())
                        .map(select -> Draft.of(select.before(select.first() + 1, "DISTINCT "))));
    }

    /**
     * Moves all but the conditions on the outer query into a DISTINCT of its own. Spark would answer a DISTINCT above those
     * conditions with one more join by the same key.
     */
    private Optional<Draft> distinctBelowItsTest() {
        SqlTokens tokens = select.tokens();
        List<String> own = new ArrayList<>();
        List<String> tests = new ArrayList<>();
        List<Attribute> read = new ArrayList<>();
        for (int first = select.endOfFrom() + 1; first < select.endOfWhere(); ) {
            int start = first;
            int end = tokens.endOfConjunct(first, select.endOfWhere());
            List<Expression> within = conjuncts.stream()
                    .filter(conjunct -> text.of(conjunct.origin())
                            .filter(place -> place.first() < end && place.end() > start)
                            .isPresent())
                    .toList();
            boolean isATest = within.stream()
                    .flatMap(conjunct -> Scala.tree(conjunct, Expression.class))
                    .anyMatch(OuterReference.class::isInstance);
            (isATest ? tests : own).add(tokens.text(first, end));
            within.stream()
                    .filter(any -> isATest)
                    .forEach(conjunct -> read.addAll(Scala.list(conjunct, "references", Attribute.class)));
            first = end + 1;
        }
        List<Optional<String>> relations =
                read.stream().map(QueryNames::qualifier).distinct().toList();
        return relations.size() != 1
                ? Optional.empty()
                : relations
                        .get(0)
                        .map(relation -> Draft.of(
                                select.replacing(
                                        select.first() + 1,
                                        select.from(),
                                        "1 FROM (SELECT DISTINCT "
                                                + read.stream()
                                                        .map(Attribute::sql)
                                                        .distinct()
                                                        .collect(joining(", "))),
                                new Edit(
                                        select.statement(),
                                        tokens.get(select.endOfFrom() - 1).end(),
                                        tokens.get(select.endOfWhere() - 1).end(),
                                        List.of((own.isEmpty() ? "" : " WHERE " + String.join(" AND ", own)) + ") "
                                                + relation + " WHERE " + String.join(" AND ", tests)))));
    }

    /** Deals out the shuffle's rows, and copies those of the FROM clause's item that they are joined to. */
    Stream<Draft> salting(ShuffleExchangeExec shuffle) {
        SqlTokens tokens = select.tokens();
        int endOfFrom = select.endOfFrom();
        return tokens.startsOfItems(select.from() + 1, endOfFrom).stream().flatMap(first -> {
            int end = Math.min(endOfFrom, tokens.next(first, ","));
            Predicate<Attribute> isCopied = column -> QueryNames.qualifier(column)
                    .filter(name -> name.startsWith("__auto")
                            || IntStream.range(first, end)
                                    .anyMatch(at -> tokens.get(at).depth()
                                                    == tokens.get(first).depth()
                                            && tokens.get(at).text().equalsIgnoreCase(name)))
                    .isPresent();
            List<Attribute> inFrom = text.columnsOf(select);
            // A later join that does not preserve the item would give rows that have no salt.
            return KeyPairs.of(
                    shuffle,
                    conjuncts,
                    isInASubquery(),
                    (own, other) -> KeyPairs.columnsOf(other).stream()
                            .allMatch(column -> isCopied.test(column)
                                    && inFrom.stream()
                                            .anyMatch(known -> known.name().equalsIgnoreCase(column.name()))))
                    .filter(any -> tokens.next(end - 1, "RIGHT FULL") >= endOfFrom)
                    .flatMap(keys -> keys.picking(
                                    shuffle,
                                    Stream.concat(
                                                    text.columnsBeside(
                                                            keys.columns().get(0)),
                                                    inFrom.stream().filter(isCopied.negate()))
                                            .toList())
                            .flatMap(pick ->
                                    text.withoutAddedColumns(select, new Draft(keys.areSurelyOf(shuffle), name -> {
                                        List<Edit> edits = new ArrayList<>(List.of(
                                                select.before(first, "("),
                                                select.atEnd(
                                                        end,
                                                        JoinEdits.lateral(
                                                                        name,
                                                                        "copies",
                                                                        "",
                                                                        new SaltColumn(
                                                                                SaltColumn.Use.ALL, keys.other(), ""),
                                                                        "")
                                                                .toArray(Serializable[]::new)),
                                                select.atEnd(end, ")")));
                                        edits.addAll(select.where(name + " = ", pick));
                                        return edits;
                                    }))))
                    .stream();
        });
    }

    private boolean isInASubquery() {
        return select.tokens().is(select.first() - 2, "EXISTS IN");
    }

    Stream<Draft> isolating(ShuffleExchangeExec shuffle) {
        return KeyPairs.of(shuffle, conjuncts, isInASubquery(), (own, other) -> true)
                .map(keys -> new Draft(keys.areSurelyOf(shuffle), name -> select.where(keys.isolating())))
                .stream();
    }
}
