package io.skewscope.job.query.draft;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.job.query.plan.Exchanges;
import io.skewscope.job.query.plan.QueryNames;
import io.skewscope.job.query.rewrite.Edit;
import io.skewscope.job.query.rewrite.Select;
import io.skewscope.job.query.rewrite.SqlTokens;
import io.skewscope.spark.plan.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Drafts changes to the lists of keys by which a query groups, partitions or distributes its rows. */
record ListEdits(QueryText text, ShuffleExchangeExec shuffle) {
    private static final String ENDS_OF_LIST =
            "ORDER SORT ROWS RANGE HAVING LIMIT WINDOW UNION EXCEPT INTERSECT MINUS WITH GROUPING DISTRIBUTE CLUSTER INSERT";
    private static final Pattern REPARTITION =
            Pattern.compile("(?i)REPARTITION\\s*\\(\\s*(\\d+\\s*,)?([^()]*)\\)\\s*,?");

    /** A list of as many keys as the shuffle has, from the token {@code first} up to {@code end}. */
    private record Keys(Select select, int first, int end) {
        List<String> operands() {
            return select.tokens().operands(first, end);
        }
    }

    /** Returns the lists that follow one of the words and BY. Those of one SELECT that are the same stay together. */
    private Stream<List<Keys>> lists(String words) {
        Map<String, List<Keys>> byText = new LinkedHashMap<>();
        for (int statement : text.changeable()) {
            SqlTokens tokens = text.tokens(statement);
            for (int at = 2; at < tokens.size(); at++) {
                int first = at;
                if (tokens.is(at - 1, "BY") && tokens.is(at - 2, words)) {
                    // In Hive's FROM t INSERT ... SELECT, a SELECT has no FROM of its own, and only its lists can
                    // change.
                    int word = tokens.enclosing(at, "SELECT");
                    Select.around(statement, tokens, at)
                            .or(() -> Optional.of(new Select(statement, tokens, word, word))
                                    .filter(any -> word >= 0))
                            .map(select -> new Keys(select, first, tokens.next(first, ENDS_OF_LIST)))
                            .filter(keys -> keys.operands().size()
                                            == Exchanges.keys(shuffle).size()
                                    && keys.operands().stream().noneMatch(item -> item.matches("\\d+")))
                            .ifPresent(keys -> byText.computeIfAbsent(
                                            statement + " " + keys.select.first()
                                                    + keys.operands().toString().toLowerCase(Locale.ROOT),
                                            any -> new ArrayList<>())
                                    .add(keys));
                }
            }
        }
        return byText.values().stream();
    }

    /** Adds an item that depends on the key alone. */
    Stream<Draft> isolating() {
        return lists("GROUP PARTITION DISTRIBUTE")
                .map(same -> Draft.of(same.stream()
                        .map(keys -> keys.select.atEnd(
                                keys.end, ", ", new SaltColumn(SaltColumn.Use.ONLY, keys.operands(), "")))
                        .toArray(Edit[]::new)));
    }

    /** Adds a salt to a DISTRIBUTE BY, a CLUSTER BY or a REPARTITION hint. */
    Stream<Draft> rebalancing() {
        List<Attribute> columns = Scala.list(shuffle, "output", Attribute.class);
        Function<Attribute, String> name = column -> QueryNames.quoted(column.name());
        return RepeatableColumns.hashed(shuffle, columns, name).stream()
                .flatMap(hashed -> Stream.concat(
                        lists("DISTRIBUTE CLUSTER").map(same -> distributing(same.get(0), hashed)),
                        text.selects().flatMap(select -> repartitioning(select, hashed).stream())));
    }

    private static Draft distributing(Keys keys, String hashed) {
        Select select = keys.select;
        Edit salt = select.atEnd(keys.end, ", ", new SaltColumn(SaltColumn.Use.PICK, keys.operands(), hashed));
        return select.tokens().is(keys.first - 2, "CLUSTER")
                ? Draft.of(
                        select.replacing(keys.first - 2, keys.first - 1, "DISTRIBUTE"),
                        salt,
                        select.atEnd(keys.end, " SORT BY " + select.tokens().text(keys.first, keys.end)))
                : Draft.of(salt);
    }

    /** A hint takes only the columns of its own SELECT, so it moves to one that has the salt, inside another that drops it. */
    private Optional<Draft> repartitioning(Select select, String hashed) {
        int start = select.tokens().get(select.first()).end();
        int end = select.tokens().get(select.first() + 1).start();
        String hints = text.statements.get(select.statement()).substring(start, end);
        return REPARTITION
                .matcher(hints)
                .results()
                .findFirst()
                .flatMap(hint -> text.outputOf(select)
                        .map(columns -> new Draft(
                                false,
                                name -> List.of(
                                        select.before(
                                                select.first(),
                                                "SELECT " + columns + " FROM (\nSELECT /*+ REPARTITION("
                                                        + requireNonNullElse(hint.group(1), "") + hint.group(2) + ", "
                                                        + name + ") */ *, ",
                                                new SaltColumn(
                                                        SaltColumn.Use.PICK,
                                                        List.of(hint.group(2)
                                                                .strip()
                                                                .replaceAll("\\w+\\.", "")
                                                                .split("\\s*,\\s*", -1)),
                                                        hashed),
                                                " AS " + name + " FROM (\n"),
                                        new Edit(
                                                select.statement(),
                                                start,
                                                end,
                                                List.of(hints.replace(hint.group(), "")
                                                        .replaceAll(",\\s*\\*/", " */")
                                                        .replaceAll("/\\*\\+\\s*\\*/ ?", ""))),
                                        select.atEnd(select.end(), "))")))));
    }

    /**
     * Takes the hot keys' values of a window over whole partitions from an aggregate, which is broadcast. Their rows may then
     * go to any partition.
     */
    Stream<Draft> joiningTotals() {
        return lists("PARTITION")
                .filter(same ->
                        RepeatableColumns.areAll(shuffle) && same.stream().allMatch(ListEdits::isOverWholePartitions))
                .flatMap(same -> RepeatableColumns.hashed(shuffle, text.columnsOf(same.get(0).select), Attribute::sql)
                        .flatMap(hashed -> text.withoutAddedColumns(
                                same.get(0).select, new Draft(false, name -> totals(same, hashed, name))))
                        .stream());
    }

    /** Such a call reads {@code f(...) OVER (PARTITION BY keys)}, in a SELECT that does not group its rows. */
    private static boolean isOverWholePartitions(Keys keys) {
        SqlTokens tokens = keys.select.tokens();
        return tokens.is(keys.end, ")")
                && tokens.is(keys.first - 4, "OVER")
                && tokens.is(keys.first - 5, ")")
                && keys.end < keys.select.from()
                && keys.select.endOfWhere() == keys.select.end();
    }

    private static List<Edit> totals(List<Keys> windows, String hashed, String name) {
        Select select = windows.get(0).select;
        SqlTokens tokens = select.tokens();
        List<String> keys = windows.get(0).operands();
        SaltColumn isHot = new SaltColumn(SaltColumn.Use.IS_LISTED, keys, "");
        String totals = name.replace("salt", "total");
        List<Edit> edits = new ArrayList<>(List.of(select.broadcasting(totals)));
        List<String> calls = new ArrayList<>();
        for (Keys window : windows) {
            int call = tokens.opening(window.first - 5) - 1;
            calls.add(tokens.text(call, window.first - 4));
            edits.add(select.before(
                    call, "CASE WHEN " + totals + "_is_hot THEN " + totals + "_" + calls.size() + " ELSE "));
            edits.add(select.atEnd(window.end, ", ", new SaltColumn(SaltColumn.Use.PICK, keys, hashed)));
            edits.add(select.atEnd(window.end + 1, " END"));
        }
        String where = select.endOfFrom() < select.endOfWhere()
                ? " AND (" + tokens.text(select.endOfFrom() + 1, select.endOfWhere()) + ")"
                : "";
        edits.add(select.atEnd(
                select.endOfFrom(),
                "\nLEFT JOIN (SELECT "
                        + QueryText.listed(keys, (key, number) -> key + " AS " + totals + "_key_" + number, ", ")
                        + ", true AS " + totals + "_is_hot, "
                        + QueryText.listed(calls, (call, number) -> call + " AS " + totals + "_" + number, ", ")
                        + "\n  FROM " + tokens.text(select.from() + 1, select.endOfFrom()) + " WHERE (",
                isHot,
                ")" + where + " GROUP BY " + String.join(", ", keys) + ") " + totals + "\n  ON "
                        + QueryText.listed(keys, (key, number) -> key + " <=> " + totals + "_key_" + number, " AND ")));
        return edits;
    }
}
