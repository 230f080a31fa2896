package io.skewscope.job.query.spark;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Runs scripts on Spark and compares their results there, as multisets of rows. No row reaches the driver but one. */
final class ResultComparison {
    private static final int SHOWN_CHARS = 200;

    /** A script's result, as each row's text with the number of times that it comes. */
    record Ran(JavaPairRDD<String, Long> rows, long count, QueryOutcome.Run run) {}

    private ResultComparison() {}

    static QueryOutcome.Comparison of(SparkSession spark, List<String> asItIs, List<String> changed)
            throws TimeoutException {
        Ran before = run(spark, asItIs);
        Ran after = run(spark, changed);
        QueryOutcome.Difference difference = firstDifference(before, after);
        return new QueryOutcome.Comparison(
                before.count,
                before.run,
                after.run,
                difference,
                difference == null ? null : firstDifference(before, run(spark, asItIs)));
    }

    /** Runs a script in a session of its own, since the two differ in their settings. */
    private static Ran run(SparkSession spark, List<String> statements) throws TimeoutException {
        SparkSession session = (SparkSession) Scala.call(spark, "newSession");
        statements
                .subList(0, statements.size() - 1)
                .forEach(statement ->
                        session.sql(statement.replaceFirst("(?i)^CREATE\\s+GLOBAL", "CREATE OR REPLACE GLOBAL")));
        QueryExecution query = QueryMain.planQuery(session, statements.get(statements.size() - 1));
        if (query.analyzed() instanceof org.apache.spark.sql.catalyst.plans.logical.Command) {
            // Only the query of a write is run.
            query = session.sessionState()
                    .executePlan((LogicalPlan) Scala.call(query.analyzed(), "query"), CommandExecutionMode.SKIP());
        }
        Tasks tasks = new Tasks();
        SparkContext context = spark.sparkContext();
        context.addSparkListener(tasks);
        List<DataType> types = Arrays.stream(query.analyzed().schema().fields())
                .map(field -> field.dataType())
                .toList();
        JavaPairRDD<String, Long> rows = query.toRdd()
                .toJavaRDD()
                .mapPartitionsToPair(new RowTexts(types))
                .reduceByKey(Long::sum, Math.max(1, context.defaultParallelism()));
        long count = rows.values().fold(0L, Long::sum);
        context.listenerBus().waitUntilEmpty();
        context.removeSparkListener(tasks);
        return new Ran(rows, count, tasks.heaviestStage());
    }

    private static QueryOutcome.@Nullable Difference firstDifference(Ran one, Ran other) {
        return one
                .rows
                .fullOuterJoin(other.rows)
                .map(row -> new QueryOutcome.Difference(
                        row._1().substring(0, Math.min(SHOWN_CHARS, row._1().length())),
                        row._2()._1().or(0L),
                        row._2()._2().or(0L)))
                .filter(row -> row.own() != row.others())
                .take(1)
                .stream()
                .findFirst()
                .orElse(null);
    }

    /** Spells each row. A double is cut to a float, since the last digits of a sum depend on the order of its rows. */
    private record RowTexts(List<DataType> types) implements PairFlatMapFunction<Iterator<InternalRow>, String, Long> {
        @Override
        public Iterator<Tuple2<String, Long>> call(Iterator<InternalRow> rows) {
            List<Cast> casts = IntStream.range(0, types.size())
                    .mapToObj(at -> new Cast(
                            new BoundReference(at, types.get(at), true),
                            DataTypes.StringType,
                            scala.Option.apply("UTC")))
                    .toList();
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return rows.hasNext();
                }

                @Override
                public Tuple2<String, Long> next() {
                    InternalRow row = rows.next();
                    return new Tuple2<>(
                            IntStream.range(0, types.size())
                                    .mapToObj(at -> cell(row, at, casts.get(at)))
                                    .collect(joining(", ")),
                            1L);
                }
            };
        }

        private String cell(InternalRow row, int at, Cast cast) {
            if (row.isNullAt(at)) {
                return "NULL";
            }
            if (types.get(at).equals(DataTypes.DoubleType)) {
                return Float.toString((float) row.getDouble(at));
            }
            String text = types.get(at).equals(DataTypes.BinaryType)
                    ? HexFormat.of().formatHex(row.getBinary(at))
                    : String.valueOf(cast.eval(row));
            return types.get(at) instanceof org.apache.spark.sql.types.NumericType
                    ? text
                    : "'" + text.replace("'", "''") + "'";
        }
    }

    /** Notes what each task read from a shuffle, and its time. */
    private static final class Tasks extends SparkListener {
        private final NavigableMap<Integer, NavigableMap<Integer, Long>> records = new TreeMap<>();
        private final Map<Integer, Long> longestMillis = new HashMap<>();

        @Override
        public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
            if (task.taskInfo().successful()) {
                records.computeIfAbsent(task.stageId(), any -> new TreeMap<>())
                        .put(
                                task.taskInfo().index(),
                                task.taskMetrics().shuffleReadMetrics().recordsRead());
                longestMillis.merge(task.stageId(), task.taskInfo().duration(), Math::max);
            }
        }

        /** Returns the stage whose task read most. The last stage is left out, since it only counts the result. */
        synchronized QueryOutcome.Run heaviestStage() {
            return records.headMap(records.lastKey()).entrySet().stream()
                    .max(Comparator.comparing(
                            stage -> Collections.max(stage.getValue().values())))
                    .map(stage -> new QueryOutcome.Run(
                            List.copyOf(stage.getValue().values()),
                            longestMillis.getOrDefault(stage.getKey(), 0L) / 1000.0))
                    .orElse(new QueryOutcome.Run(List.of(), 0));
        }
    }
}
