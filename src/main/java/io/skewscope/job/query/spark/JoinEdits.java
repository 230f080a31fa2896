package io.skewscope.job.query.spark;

import static java.util.stream.Collectors.joining;

import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.job.query.rewrite.Edit;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.spark.plan.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Drafts the edits that add a column to the keys of one join in the user's text. A side is copied by a lateral join
 * beside it, so that its own name and columns stay as they are.
 */
final class JoinEdits {
    private static final String ENDS_OF_FROM =
            "WHERE GROUP HAVING WINDOW ORDER SORT CLUSTER DISTRIBUTE LIMIT UNION EXCEPT INTERSECT MINUS";

    private final Join join;
    private final QueryText.Place place;
    private final QueryText text;
    private final SqlTokens tokens;

    /** The token that starts the join's condition, which is ON or USING. */
    private final int condition;

    /** The equal keys of the left side, and of the right. */
    private final List<List<Expression>> keys = List.of(new ArrayList<>(), new ArrayList<>());

    JoinEdits(Join join, QueryText.Place place, QueryText text) {
        this.join = join;
        this.text = text;
        this.place = place;
        tokens = place.tokens();
        condition = tokens.next(place.first(), "ON USING");
        if (join.condition().isDefined() && condition < place.end()) {
            addKeys(join.condition().get());
        }
    }

    private void addKeys(Expression part) {
        if (part instanceof And both) {
            addKeys(both.left());
            addKeys(both.right());
        } else if (part instanceof EqualTo equal) {
            for (List<Expression> pair :
                    List.of(List.of(equal.left(), equal.right()), List.of(equal.right(), equal.left()))) {
                if (isOf(pair.get(0), join.left()) && isOf(pair.get(1), join.right())) {
                    keys.get(0).add(pair.get(0));
                    keys.get(1).add(pair.get(1));
                }
            }
        }
    }

    private static boolean isOf(Expression key, LogicalPlan side) {
        return !key.references().isEmpty() && key.references().subsetOf(side.outputSet());
    }

    int keyCount() {
        return keys.get(0).size();
    }

    private SaltColumn column(SaltColumn.Use use, int side, String hashed) {
        return new SaltColumn(use, keys.get(side).stream().map(Expression::sql).toList(), hashed);
    }

    /** Deals out one side's rows by a hash of some columns that it already sends through the shuffle. */
    Optional<List<Edit>> salting(int side, List<Attribute> shuffled, LogicalPlan query) {
        List<Attribute> own = Scala.list(side == 0 ? join.left() : join.right(), "output", Attribute.class);
        String hashed = shuffled.stream()
                .filter(column -> !column.dataType().catalogString().matches(".*(map<|variant).*"))
                .flatMap(column -> own.stream()
                        .filter(same -> same.name().equals(column.name()))
                        .max(Comparator.comparing(same -> same.exprId().equals(column.exprId())))
                        .stream())
                .map(Attribute::sql)
                .distinct()
                .collect(joining(", "));
        if (hashed.isEmpty()) {
            return Optional.empty();
        }
        List<Edit> edits = new ArrayList<>(beside(1 - side, column(SaltColumn.Use.ALL, 1 - side, "")));
        SaltColumn pick = column(SaltColumn.Use.PICK, side, hashed);
        edits.addAll(
                isUsing()
                        ? inUsing(List.of(beside(side, pick)))
                        : inOn(new Edit(place.statement(), end(), end(), SaltColumn.NAME + " = ", pick, "")));
        return withoutHelperColumn(edits, query);
    }

    /** Adds a column that depends on the key alone. */
    Optional<List<Edit>> isolating(LogicalPlan query) {
        SaltColumn left = column(SaltColumn.Use.ONLY, 0, "");
        SaltColumn right = column(SaltColumn.Use.ONLY, 1, "");
        return isUsing()
                ? withoutHelperColumn(inUsing(List.of(beside(0, left), beside(1, right))), query)
                : Optional.of(inOn(
                        new Edit(place.statement(), end(), end(), "", left, " = "),
                        new Edit(place.statement(), end(), end(), "", right, "")));
    }

    private boolean isUsing() {
        return tokens.get(condition).isOneOf("USING");
    }

    private int end() {
        return tokens.get(place.end() - 1).end();
    }

    private Edit inserting(int at, String text) {
        return Edit.inserting(place.statement(), at, text);
    }

    /** Gives one side the salt as a column. */
    private List<Edit> beside(int side, SaltColumn salt) {
        int end = tokens.get((side == 0 ? place.first() : condition) - 1).end();
        boolean isArray = salt.use() == SaltColumn.Use.ALL;
        Edit lateral = new Edit(
                place.statement(),
                end,
                end,
                " CROSS JOIN LATERAL explode(" + (isArray ? "" : "array("),
                salt,
                (isArray ? "" : ")") + ") AS skew_" + (side == 0 ? "left" : "right") + "(" + SaltColumn.NAME + ")"
                        + (side == 0 ? "" : ")"));
        return side == 0
                ? List.of(lateral)
                : List.of(
                        inserting(
                                tokens.get(tokens.next(place.first(), "JOIN") + 1)
                                        .start(),
                                "("),
                        lateral);
    }

    private List<Edit> inOn(Edit... conjunct) {
        boolean hasOr = tokens.next(condition, "OR") < place.end();
        List<Edit> edits = new ArrayList<>(
                hasOr ? List.of(inserting(tokens.get(condition + 1).start(), "("), inserting(end(), ")")) : List.of());
        edits.add(inserting(end(), "\n  AND "));
        edits.addAll(List.of(conjunct));
        return edits;
    }

    private List<Edit> inUsing(List<List<Edit>> sides) {
        return Stream.concat(
                        sides.stream().flatMap(List::stream),
                        Stream.of(inserting(tokens.get(place.end() - 1).start(), ", " + SaltColumn.NAME)))
                .toList();
    }

    /** Spells out any {@code *} of the join's own SELECT. Returns empty if a function takes the {@code *}. */
    private Optional<List<Edit>> withoutHelperColumn(List<Edit> edits, LogicalPlan query) {
        int select = tokens.enclosing(place.first(), "SELECT");
        int from = tokens.enclosing(place.first(), "FROM");
        if (select < 0 || from < select) {
            return Optional.empty();
        }
        List<Edit> all = new ArrayList<>(edits);
        for (int at = select + 1; at < tokens.next(from, "UNION EXCEPT INTERSECT MINUS"); at++) {
            SqlTokens.Token star = tokens.get(at);
            if (star.text().equals("*")
                    && tokens.get(at - 1).isOneOf("SELECT DISTINCT ALL , (")
                    && tokens.enclosing(at, "SELECT") == select) {
                if (star.depth() == tokens.get(select).depth()) {
                    all.add(new Edit(place.statement(), star.start(), star.end(), columnsOf(from, query), null, ""));
                } else if (!(tokens.get(at - 1).isOneOf("(")
                        && tokens.get(at - 2).isOneOf("count"))) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(all);
    }

    /** Lists the columns of a whole FROM clause, as {@code a.*, b.*} where that gives them in their order. */
    @SuppressWarnings("ReferenceEquality") // Two joins of a query may be equal.
    private String columnsOf(int from, LogicalPlan query) {
        int end = tokens.next(from, ENDS_OF_FROM);

        LogicalPlan top = Rewriter.nodes(query)
                .filter(node -> Scala.tree(node, LogicalPlan.class).anyMatch(below -> below == join))
                .filter(node -> (node instanceof Join || node instanceof Project)
                        && node.origin().sqlText().equals(join.origin().sqlText())
                        && text.of(node)
                                .filter(own -> own.first() >= from && own.end() <= end)
                                .isPresent())
                .findFirst()
                .orElse(join);
        List<Attribute> columns = Scala.list(top, "output", Attribute.class);
        Function<Attribute, Optional<String>> table = column -> Scala.list(column, "qualifier", String.class).stream()
                .reduce((outer, inner) -> inner)
                .map(QueryNames::quoted);
        boolean hasUsing = tokens.next(from, "USING NATURAL") < end;
        return !hasUsing
                        && columns.stream()
                                .allMatch(column -> table.apply(column).isPresent())
                ? columns.stream()
                        .map(column -> table.apply(column).orElseThrow() + ".*")
                        .distinct()
                        .collect(joining(", "))
                : columns.stream()
                        .map(column ->
                                table.apply(column).map(name -> name + ".").orElse("")
                                        + QueryNames.quoted(column.name()))
                        .collect(joining(", "));
    }
}
