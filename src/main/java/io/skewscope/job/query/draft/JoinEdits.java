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
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Drafts changes to a join that is written with ON or USING. A side gets a column by a lateral join beside it, so that its
 * own name and columns stay as they are. Side 0 is the left one.
 */
final class JoinEdits {
    private final Join join;
    private final QueryText text;
    private final Select select;
    private final SqlTokens tokens;

    /** The tokens at which the join's words start, at which ON or USING stands, and before which the join ends. */
    private final int first;

    private final int condition;
    private final int end;

    private JoinEdits(Join join, QueryText text, Select select, QueryText.Place place) {
        this.join = join;
        this.text = text;
        this.select = select;
        tokens = select.tokens();
        first = place.first();
        condition = tokens.next(first, "ON USING");
        end = place.end();
    }

    static Stream<JoinEdits> allIn(QueryText text) {
        return text.nodes(Join.class)
                .filter(join -> join.condition().isDefined())
                .flatMap(join -> text.of(join).stream()
                        .flatMap(place ->
                                place.select().map(select -> new JoinEdits(join, text, select, place)).stream()))
                .filter(edits -> edits.condition < edits.end);
    }

    private LogicalPlan side(int side) {
        return side == 0 ? join.left() : join.right();
    }

    private static boolean isOf(Expression operand, LogicalPlan side) {
        return operand.references().subsetOf(side.outputSet());
    }

    private Optional<KeyPairs> keys(ShuffleExchangeExec shuffle, int side) {
        return KeyPairs.of(
                shuffle,
                KeyPairs.conjuncts(join.condition().get()),
                is("LeftSemi|LeftAnti"),
                (own, other) -> isOf(own, side(side)) && isOf(other, side(1 - side)));
    }

    private boolean is(String types) {
        return join.joinType().toString().matches(types);
    }

    /** Deals out the rows of whichever side has the shuffle's keys, and copies the other side's. */
    Stream<Draft> salting(ShuffleExchangeExec shuffle) {
        return Stream.of(0, 1)
                .flatMap(side -> keys(shuffle, side).flatMap(keys -> salting(shuffle, side, keys)).stream());
    }

    private Optional<Draft> salting(ShuffleExchangeExec shuffle, int side, KeyPairs keys) {
        boolean copiesFreely = is(side == 0 ? "Inner|Cross|Left.*" : "Inner|Cross|RightOuter");
        boolean copiesWhereMatched = is(side == 0 ? "RightOuter" : "LeftOuter")
                && RepeatableColumns.areAll(shuffle)
                && keys.rest().stream()
                        .allMatch(other -> other.deterministic() && (isOf(other, side(0)) || isOf(other, side(1))));
        return keys.picking(shuffle, Scala.list(side(side), "output", Attribute.class))
                .filter(any -> copiesFreely || copiesWhereMatched)
                .flatMap(pick -> text.withoutAddedColumns(select, new Draft(keys.areSurelyOf(shuffle), name -> {
                    List<Edit> edits = new ArrayList<>(
                            copiesFreely
                                    ? beside(
                                            1 - side,
                                            lateral(
                                                    name,
                                                    "copies",
                                                    "",
                                                    new SaltColumn(SaltColumn.Use.ALL, keys.other(), ""),
                                                    ""))
                                    : copiesForEachSaltOf(side, keys, pick, name));
                    edits.addAll(
                            isUsing()
                                    ? inUsing(name, beside(side, lateral(name, "picks", "array(", pick, ")")))
                                    : select.and(condition, end, name + " = ", pick));
                    return edits;
                })));
    }

    /**
     * An outer join would keep each copy that finds no match. So the preserved side is copied only for the salts that the
     * other side's rows really pick, which are found first and broadcast.
     */
    private List<Edit> copiesForEachSaltOf(int side, KeyPairs keys, SaltColumn pick, String name) {
        String salts = name + "s";
        IntFunction<String> conditionsOn = own -> keys.rest().stream()
                .filter(conjunct -> isOf(conjunct, side(own)))
                .map(conjunct -> " AND " + conjunct.sql())
                .collect(joining());
        List<Serializable> parts = new ArrayList<>(List.of(
                "\nLEFT JOIN (SELECT DISTINCT "
                        + QueryText.listed(keys.own(), (key, number) -> key + " AS " + name + "_key_" + number, ", ")
                        + ", ",
                pick,
                " AS " + name + "_used\n  FROM " + textOf(side) + " WHERE (",
                new SaltColumn(SaltColumn.Use.IS_LISTED, keys.own(), ""),
                ")" + conditionsOn.apply(side) + ") " + salts + "\n  ON "
                        + QueryText.listed(
                                keys.other(), (key, number) -> key + " = " + name + "_key_" + number, " AND ")
                        + conditionsOn.apply(1 - side) + "\n"));
        parts.addAll(lateral(name, "copies", "array(", "coalesce(" + name + "_used, 0)", ")"));
        return Stream.concat(Stream.of(select.broadcasting(salts)), beside(1 - side, parts).stream())
                .toList();
    }

    /** Adds a column that depends on the key alone. */
    Stream<Draft> isolating(ShuffleExchangeExec shuffle) {
        return Stream.of(0, 1)
                .flatMap(side -> keys(shuffle, side)
                        .flatMap(keys -> {
                            BiFunction<String, Integer, List<Edit>> column = (name, own) -> beside(
                                    own,
                                    lateral(
                                            name,
                                            own == 0 ? "left" : "right",
                                            "array(",
                                            new SaltColumn(
                                                    SaltColumn.Use.ONLY,
                                                    own.equals(side) ? keys.own() : keys.other(),
                                                    ""),
                                            ")"));
                            return isUsing()
                                    ? text.withoutAddedColumns(
                                            select,
                                            new Draft(
                                                    keys.areSurelyOf(shuffle),
                                                    name -> inUsing(
                                                            name,
                                                            Stream.concat(
                                                                            column.apply(name, 0).stream(),
                                                                            column.apply(name, 1).stream())
                                                                    .toList())))
                                    : Optional.of(new Draft(
                                            keys.areSurelyOf(shuffle),
                                            name -> select.and(condition, end, keys.isolating())));
                        })
                        .stream());
    }

    /** Leaves a semi or an anti join's right side one row for each value that the condition reads. */
    Optional<Draft> distinct() {
        List<Attribute> read = KeyPairs.columnsOf(join.condition().get()).stream()
                .filter(join.right().outputSet()::contains)
                .toList();
        return read.stream()
                .findFirst()
                .filter(any -> is("LeftSemi|LeftAnti"))
                .flatMap(QueryNames::qualifier)
                .map(relation -> Draft.of(
                        select.before(
                                startOfRight(),
                                read.stream()
                                        .map(Attribute::sql)
                                        .distinct()
                                        .collect(joining(", ", "(SELECT DISTINCT ", " FROM "))),
                        select.atEnd(condition, ") " + relation)));
    }

    static List<Serializable> lateral(String column, String role, String opening, Serializable value, String closing) {
        return List.of(
                " CROSS JOIN LATERAL explode(" + opening,
                value,
                closing + ") AS " + column + "_" + role + "(" + column + ")");
    }

    private boolean isUsing() {
        return tokens.is(condition, "USING");
    }

    private int startOfRight() {
        return tokens.next(first, "JOIN") + 1;
    }

    private String textOf(int side) {
        return side == 0 ? tokens.text(select.from() + 1, first) : tokens.text(startOfRight(), condition);
    }

    /** Joins more to one side. */
    private List<Edit> beside(int side, List<Serializable> parts) {
        Edit more = select.atEnd(side == 0 ? first : condition, parts.toArray(Serializable[]::new));
        return side == 0
                ? List.of(more)
                : List.of(select.before(startOfRight(), "("), more, select.atEnd(condition, ")"));
    }

    private List<Edit> inUsing(String column, List<Edit> sides) {
        return Stream.concat(sides.stream(), Stream.of(select.before(end - 1, ", " + column)))
                .toList();
    }
}
