package io.skewscope.job.query.spark;

import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.job.query.rewrite.Edit;
import io.skewscope.job.query.rewrite.Rewrite;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.job.query.rewrite.Substitution;
import io.skewscope.spark.plan.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Finds how each remedy can be written into the user's own text. It drafts edits wherever they might belong, and keeps
 * a draft only if Spark's plan of it changes the one stage, gives the same columns and reads no more.
 */
final class Rewriter {
    private static final String ENDS_OF_LIST =
            "ORDER SORT ROWS RANGE HAVING LIMIT WINDOW UNION EXCEPT INTERSECT MINUS WITH GROUPING DISTRIBUTE CLUSTER";

    /** Stands for the hot keys while a draft is planned. The optimizer can't decide its condition. */
    private static final List<SaltColumn.Case> ANY_KEY =
            List.of(new SaltColumn.Case(keys -> "hash(" + String.join(", ", keys) + ") = 1", List.of(1, 2), true));

    private final SparkSession spark;
    private final QueryText text;
    private final QueryExecution original;

    Rewriter(SparkSession spark, List<Substitution> statements, QueryExecution original) {
        this.spark = spark;
        this.original = original;
        text = new QueryText(statements);
    }

    /** Returns the plan's nodes and those of its subqueries, parents first. */
    static Stream<LogicalPlan> nodes(LogicalPlan plan) {
        return Scala.tree(plan, LogicalPlan.class)
                .flatMap(node -> Stream.concat(
                        Stream.of(node),
                        Scala.list(node, "subqueries", LogicalPlan.class).stream()
                                .flatMap(Rewriter::nodes)));
    }

    List<Rewrite> of(Exchanges stage) {
        List<Rewrite> found = new ArrayList<>();
        int keys = stage.width();
        LogicalPlan query = original.analyzed();
        if (stage.work.join != null && stage.shuffles.size() == 2) {
            List<JoinEdits> joins = nodes(query)
                    .flatMap(node -> node instanceof Join join
                            ? text.of(join).map(place -> new JoinEdits(join, place, text)).stream()
                            : Stream.empty())
                    .filter(join -> join.keyCount() == keys)
                    .toList();
            for (int side : List.of(0, 1)) {
                List<Attribute> shuffled = RepeatableColumns.besideTheKey(stage.shuffles.get(side));
                first(joins.stream().flatMap(join -> join.salting(side, shuffled, query).stream()), stage, keys + 1)
                        .ifPresent(edits -> found.add(new Rewrite(Rewrite.Kind.SALT, side, edits)));
                first(hints(stage.shuffles.get(side)), stage, 0)
                        .ifPresent(edits -> found.add(new Rewrite(Rewrite.Kind.BROADCAST, side, edits)));
            }
            first(joins.stream().flatMap(join -> join.isolating(query).stream()), stage, keys + 1)
                    .ifPresent(edits -> found.add(new Rewrite(Rewrite.Kind.ISOLATE, 0, edits)));
        } else if (stage.shuffles.size() == 1 && stage.work.join == null) {
            first(text.changeable().stream().flatMap(statement -> longerLists(statement, keys)), stage, keys + 1)
                    .ifPresent(edits -> found.add(new Rewrite(Rewrite.Kind.ISOLATE, 0, edits)));
        }
        return found;
    }

    /** Drafts a hint for each named relation that has all of a shuffle's columns, those that surely do first. */
    private Stream<List<Edit>> hints(ShuffleExchangeExec shuffle) {
        List<Attribute> shuffled = Scala.list(shuffle, "output", Attribute.class);
        return nodes(original.analyzed())
                .flatMap(node -> node instanceof SubqueryAlias named ? Stream.of(named) : Stream.empty())
                .filter(named -> Scala.list(named, "output", Attribute.class).stream()
                        .map(Attribute::name)
                        .toList()
                        .containsAll(shuffled.stream().map(Attribute::name).toList()))
                .sorted(Comparator.comparing(named -> !shuffled.stream().allMatch(named.outputSet()::contains)))
                .flatMap(named -> text.of(named).stream().flatMap(place -> {
                    int select = place.tokens().enclosing(place.first(), "SELECT");
                    return select < 0
                            ? Stream.empty()
                            : Stream.of(List.of(Edit.inserting(
                                    place.statement(),
                                    place.tokens().get(select).end(),
                                    " /*+ BROADCAST(" + QueryNames.quoted(named.alias()) + ") */")));
                }));
    }

    /** Drafts one more item for each list of so many keys. Lists that are the same are changed together. */
    private Stream<List<Edit>> longerLists(int statement, int keys) {
        SqlTokens tokens = text.tokens(statement);
        Map<String, List<Edit>> byText = new LinkedHashMap<>();
        for (int at = 2; at < tokens.size(); at++) {
            if (tokens.get(at - 1).isOneOf("BY") && tokens.get(at - 2).isOneOf("GROUP PARTITION DISTRIBUTE")) {
                int end = tokens.next(at, ENDS_OF_LIST);
                List<String> items = tokens.items(at, end);
                if (items.size() == keys && items.stream().noneMatch(item -> item.matches("\\d+"))) {
                    int place = tokens.get(end - 1).end();
                    // An item is bracketed unless it is a name or a call, since it may hold an operator.
                    List<String> operands = items.stream()
                            .map(item -> item.matches("[\\w.`]+(\\([^()]*\\))?") ? item : "(" + item + ")")
                            .toList();
                    byText.computeIfAbsent(items.toString().toLowerCase(Locale.ROOT), any -> new ArrayList<>())
                            .add(new Edit(
                                    statement,
                                    place,
                                    place,
                                    ", ",
                                    new SaltColumn(SaltColumn.Use.ONLY, operands, ""),
                                    ""));
                }
            }
        }
        return byText.values().stream();
    }

    /** Returns the first draft that leaves the stage with so many keys, or with none removes it. */
    private Optional<List<Edit>> first(Stream<List<Edit>> drafts, Exchanges stage, int keys) {
        int own = stage.width();
        List<Rewrite.Side> wanted = stage.sides(own);
        ToLongBiFunction<QueryExecution, Integer> alike =
                (query, width) -> Exchanges.allOf(query.executedPlan()).stream()
                        .filter(other ->
                                other.width() == width && other.sides(own).equals(wanted))
                        .count();
        return drafts.filter(edits -> planned(
                        edits,
                        changed -> columns(changed).equals(columns(original))
                                && fieldsRead(changed) <= fieldsRead(original)
                                && alike.applyAsLong(changed, own) == alike.applyAsLong(original, own) - 1
                                && (keys == 0 || alike.applyAsLong(changed, keys) > alike.applyAsLong(original, keys))))
                .findFirst();
    }

    private static List<String> columns(QueryExecution query) {
        return Arrays.stream(query.analyzed().schema().fields())
                .map(field -> field.name() + " " + field.dataType().catalogString())
                .toList();
    }

    private static long fieldsRead(QueryExecution query) {
        return Scala.tree(query.sparkPlan(), SparkPlan.class)
                .filter(node ->
                        node.nodeName().contains("Scan") && !node.nodeName().contains("OneRow"))
                .mapToLong(scan -> scan.schema().length())
                .sum();
    }

    /** Plans the query with the edits, and tests that plan. A draft that Spark refuses fails. */
    private boolean planned(List<Edit> edits, Predicate<QueryExecution> test) {
        int statement = edits.get(0).statement();
        int last = text.statements.size() - 1;
        String changed = Edit.applyAll(edits, text.statements.get(statement), any -> 0, ANY_KEY);
        try {
            if (statement < last) {
                replaceView(changed);
            }
            return test.test(QueryMain.planQuery(spark, statement < last ? text.statements.get(last) : changed));
        } catch (Exception e) {
            e.printStackTrace(System.err);
            return false;
        } finally {
            if (statement < last) {
                replaceView(text.statements.get(statement));
            }
        }
    }

    private void replaceView(String statement) {
        spark.sql(statement.replaceFirst("(?i)^CREATE\\s+(OR\\s+REPLACE\\s+)?", "CREATE OR REPLACE "));
    }
}
