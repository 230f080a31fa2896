package io.skewscope.history.table;

import io.skewscope.base.error.UserException;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.run.TaskSummary;
import io.skewscope.model.load.LoadUnit;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Reads Spark's summary of a stage's tasks, which has a row of five quantiles for each metric. */
final class QuantileRows {
    private static final List<String> HEADER = List.of("min", "25thpercentile", "median", "75thpercentile", "max");

    private final Map<TableColumn, double[]> metrics = new EnumMap<>(TableColumn.class);

    /** Adds the row of what the tasks read from files, which counts only if they read no shuffle. */
    private @Nullable Runnable input;

    static boolean isHeader(List<String> names) {
        return Collections.indexOfSubList(
                        names.stream()
                                .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d]", ""))
                                .toList(),
                        HEADER)
                >= 0;
    }

    /** Adds a row of durations or of what was read, and ignores a row of any other metric. */
    void add(List<String> cells, String place) {
        TableColumn metric = TableColumn.named(cells.get(0)).orElse(TableColumn.OTHER);
        if (metric != TableColumn.SECONDS && metric != TableColumn.SHUFFLE_READ && metric != TableColumn.INPUT) {
            return;
        }
        if (cells.size() <= HEADER.size()) {
            throw new UserException(
                    place + ": the row has " + (cells.size() - 1) + " of its 5 quantiles. Copy it again.");
        }
        List<String> five = cells.subList(1, 1 + HEADER.size());
        if (metric == TableColumn.SECONDS) {
            put(
                    metric,
                    five.stream()
                            .mapToDouble(cell -> CellParser.seconds(cell, false, place))
                            .toArray(),
                    place);
        } else if (metric == TableColumn.INPUT) {
            input = () -> putReads(five, place);
        } else {
            putReads(five, place);
        }
    }

    private void putReads(List<String> five, String place) {
        List<CellParser.Read> reads =
                five.stream().map(cell -> CellParser.shuffleRead(cell, place)).toList();
        put(
                TableColumn.BYTES,
                reads.stream().mapToDouble(CellParser.Read::bytes).toArray(),
                place);
        double[] records = reads.stream()
                .flatMap(read -> Stream.ofNullable(read.records()))
                .mapToDouble(Long::doubleValue)
                .toArray();
        if (records.length == five.size()) {
            put(TableColumn.RECORDS, records, place);
        }
    }

    void put(TableColumn metric, double[] five, String place) {
        if (!ArrayUtils.isSorted(five)) {
            throw new UserException(
                    place + ": these quantiles do not rise from the least to the most. Copy the row again.");
        }
        if (metrics.put(metric, five) != null) {
            throw new UserException(place + ": a second summary starts above this row. Keep one stage's.");
        }
    }

    /** Sets the run's task summary, and returns whether it holds any value. */
    boolean fill(RunBuilder run) {
        if (input != null && !metrics.containsKey(TableColumn.BYTES)) {
            input.run();
        }
        double[] seconds = metrics.get(TableColumn.SECONDS);
        LoadUnit unit = metrics.containsKey(TableColumn.RECORDS) ? LoadUnit.RECORDS : LoadUnit.BYTES;
        double[] load = metrics.get(unit == LoadUnit.RECORDS ? TableColumn.RECORDS : TableColumn.BYTES);
        run.engine = Engines.labelled("spark-sql");
        run.summary = new TaskSummary(
                load == null || load[4] == 0
                        ? null
                        : new TaskSummary.Quantiles(unit, load[0], load[1], load[2], load[3], load[4]),
                seconds == null ? null : seconds[2],
                seconds == null ? null : seconds[4],
                null,
                null);
        return !run.summary.equals(TaskSummary.NONE);
    }
}
