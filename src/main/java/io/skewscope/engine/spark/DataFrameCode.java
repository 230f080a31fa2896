package io.skewscope.engine.spark;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.engine.remedy.CodeFile;
import io.skewscope.engine.remedy.JoinKind;
import io.skewscope.engine.remedy.Operation;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.engine.remedy.RemedyCode;
import io.skewscope.engine.remedy.SaltColumn;
import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.engine.remedy.Templates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a remedy for a program of DataFrames, in Python and in Scala. A log does not show the program's variables, so
 * the change is a function that takes them.
 *
 * @param keys each side's key expressions, as the plan has them
 */
public record DataFrameCode(RemedyCode sql, List<List<String>> keys) implements RemedyCode {
    @Override
    public Optional<PartitionerFactory> withSaltColumn() {
        return sql.withSaltColumn();
    }

    @Override
    public Optional<Message> obstacleTo(Remedy remedy, Operation operation) {
        return operation
                .asJoin()
                .filter(join -> join.kind() == JoinKind.EXISTENCE
                        && (remedy instanceof Remedy.IsolatingSalts || remedy instanceof Remedy.DistinctKeys))
                .map(any -> Message.of("a DataFrame has no join of this kind to change"));
    }

    @Override
    public List<CodeFile> files(Remedy remedy, Target target) {
        boolean addsColumn = remedy instanceof Remedy.Salts || remedy instanceof Remedy.IsolatingSalts;
        boolean distinct = remedy instanceof Remedy.DistinctKeys;
        boolean ofOtherSide = remedy instanceof Remedy.Salts salts && salts.ofOtherSide();
        boolean totals = remedy instanceof Remedy.Salts && target.operation().equals(new Operation.Window(true));
        boolean rebalances = remedy instanceof Remedy.Salts && target.operation() instanceof Operation.Repartition;
        Map<String, String> settings = remedy instanceof Remedy.Settings changed
                ? changed.values()
                : remedy instanceof Remedy.Broadcast || distinct || rebalances
                        ? Map.of()
                        : Map.of("spark.sql.shuffle.partitions", Integer.toString(target.reducers()));
        Map<String, Object> model = new HashMap<>(Map.of(
                "settings",
                        settings.entrySet().stream()
                                .map(setting -> Map.of("name", setting.getKey(), "value", setting.getValue()))
                                .toList(),
                "broadcasts", remedy instanceof Remedy.Broadcast,
                "addsColumn", addsColumn,
                "splits", remedy instanceof Remedy.Salts && !totals,
                "joins", target.operation().isJoin(),
                "how", target.operation().asJoin().map(join -> how(join.kind())).orElse(""),
                "skewed", side(0, target.input()),
                "other", side(keys.size() - 1, target.otherSide())));
        model.putAll(Map.of(
                "distinct",
                distinct,
                "ofOtherSide",
                ofOtherSide,
                "totals",
                totals,
                "rebalances",
                rebalances,
                "testsKeys",
                distinct || ofOtherSide,
                "takesKeys",
                distinct || addsColumn,
                "isLeftToTheUser",
                !target.operation().isJoin() && !totals && !rebalances,
                "partitions",
                Integer.toString(target.reducers())));
        model.put(
                "ownSalt",
                totals
                        ? salt(remedy, SaltColumn.Use.IS_LISTED, "coalesce(%s, false)")
                        : salt(
                                remedy,
                                remedy instanceof Remedy.Salts ? SaltColumn.Use.PICK : SaltColumn.Use.ONLY,
                                "%s"));
        model.put(
                "otherSalt",
                remedy instanceof Remedy.Salts
                        ? salt(remedy, SaltColumn.Use.ALL, "explode(%s)")
                        : salt(remedy, SaltColumn.Use.ONLY, "%s"));
        return Stream.of("remedy.py", "Remedy.scala")
                .map(name -> CodeFile.of(name, Templates.fill("/io/skewscope/engine/spark/", name, model)))
                .toList();
    }

    private static String how(JoinKind kind) {
        return switch (kind) {
            case INNER, EXISTENCE -> "inner";
            case LEFT_OUTER -> "left";
            case FULL_OUTER -> "full";
            case SEMI -> "left_semi";
            case ANTI -> "left_anti";
        };
    }

    /** Describes a side for a comment, in which Scala 2.12 would act on a backslash. */
    private String side(int index, SourceTable table) {
        return Printable.escaped("by " + String.join(", ", keys.get(index))
                        + (table.from() == null || table.from().endsWith("_table") ? "" : ", from " + table.from()))
                .replace('\\', '?');
    }

    /** Returns the salt's SQL as a string literal that both languages read alike. */
    private String salt(Remedy remedy, SaltColumn.Use use, String form) {
        List<String> columns = IntStream.rangeClosed(1, keys.get(0).size())
                .mapToObj(at -> "skew_key_" + at)
                .toList();
        String text = form.formatted(new SaltColumn(use, columns, "CAST(skew_row AS STRING)").sql(sql.cases(remedy)));
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
