package io.skewscope.report.chart;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.Engine;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.Task;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.LoadUnit;
import io.skewscope.model.load.Spread;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.report.chart.Chart.Box;
import io.skewscope.report.chart.Chart.Point;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Draws a column for each reducer. If there are too many, each column shows the heaviest of a range of reducers, so
 * that no outlier is lost.
 */
public final class LoadChart {
    private static final int MOST_COLUMNS = 120;
    private static final int TOP = 24;
    private static final int AXIS = 24;

    private final ReducePhase phase;
    private final Engine engine;
    private final double scale;
    private final Chart chart;
    private final int columns;
    private final double floor;

    /** The scale is the load of a full-height column, which several charts may share. */
    private LoadChart(ReducePhase phase, Engine engine, double scale, Chart chart) {
        this.phase = phase;
        this.engine = engine;
        this.scale = Math.max(1, scale);
        this.chart = chart;
        columns = Math.min(MOST_COLUMNS, phase.tasks().size());
        floor = chart.height - AXIS;
    }

    public static Figure figure(ReducePhase phase, Engine engine, KeyFindings keys) {
        String heading = phase.spread()
                .filter(spread -> spread.count() > 1)
                .map(spread -> (spread.isHeavy(spread.heaviest())
                                ? engine.named(spread.heaviest()) + " gets "
                                : "No " + engine.unit() + " gets more than ")
                        + Figures.ratio(spread.imbalance()) + " the mean load")
                .orElse("The load");
        return Figure.of(
                heading,
                caption(phase, engine),
                new LoadChart(phase, engine, heaviest(phase), new Chart("Load for each " + engine.unit(), "", 270))
                        .draw(keys));
    }

    /** Draws one of several small charts on one scale. {@code when} is "before" or "after". */
    public static Chart small(ReducePhase phase, Engine engine, double scale, String when) {
        return new LoadChart(phase, engine, scale, new Chart("Loads " + when, Printable.capitalised(when), 130))
                .draw(KeyFindings.NONE);
    }

    public static double heaviest(ReducePhase phase) {
        return phase.tasks().stream()
                .mapToDouble(reducer -> load(phase, reducer))
                .max()
                .orElse(0);
    }

    private static String caption(ReducePhase phase, Engine engine) {
        int count = phase.tasks().size();
        return (phase.unit() == LoadUnit.RECORDS
                        ? "Records"
                        : phase.unit() == LoadUnit.BYTES ? "Shuffle bytes" : "Time")
                + " for each " + engine.unit() + "."
                + (phase.all(TaskMetrics::outputRows).isPresent()
                        ? " Where the join gives more rows than it reads, those count."
                        : "")
                + (count > MOST_COLUMNS
                        ? " Each column is the heaviest of about "
                                + Figures.count(count / (double) MOST_COLUMNS, "neighbour") + "."
                        : "");
    }

    private static double load(ReducePhase phase, Task reducer) {
        return (double) requireNonNullElse(reducer.counters().load(phase.unit()), 0L);
    }

    private Chart draw(KeyFindings found) {
        List<KeyFindings.HotKey> keys = found.heaviest();
        KeyCost cost = found.costIn(phase);
        double[] ticks = Ticks.wholeUpTo(scale);
        for (int at = 0; at < ticks.length; at += chart.height < 150 && ticks.length > 3 ? 2 : 1) {
            chart.rule(
                    y(ticks[at]),
                    phase.unit() == LoadUnit.RECORDS
                            ? Figures.count(ticks[at])
                            : phase.unit().format(ticks[at]));
        }
        double mean = phase.spread().map(Spread::mean).orElse(Double.NaN);
        List<Task> shown =
                IntStream.range(0, columns).mapToObj(this::heaviestOf).toList();
        for (int column = 0; column < columns; column++) {
            column(column, shown.get(column), found, mean);
        }
        axis();
        if (!Double.isNaN(mean)) {
            chart.line("mean", new Point(0, y(mean)), new Point(100, y(mean)));
            chart.explain("mean", "mean, " + phase.unit().format(mean));
        }
        keys.stream()
                .filter(key -> key.load(cost) > mean)
                .findFirst()
                .ifPresent(key -> IntStream.range(0, columns)
                        .filter(column -> Objects.equals(
                                key.partition(), shown.get(column).partition()))
                        .forEach(column -> chart.label(
                                "note",
                                new Point(100 * (column + 0.5) / columns, y(load(phase, shown.get(column))) - 7),
                                key.label().quoted(26) + ", "
                                        + Figures.percent(key.load(cost)
                                                / phase.spread().orElseThrow().total()))));
        return chart;
    }

    private Task heaviestOf(int column) {
        long count = phase.tasks().size();
        return Collections.max(
                phase.tasks().subList((int) (column * count / columns), (int) ((column + 1) * count / columns)),
                Comparator.comparingDouble(reducer -> load(phase, reducer)));
    }

    private void column(int column, Task reducer, KeyFindings found, double mean) {
        List<KeyFindings.HotKey> keys = found.heaviest();
        KeyCost cost = found.costIn(phase);
        double gap = columns > 40 ? 0.06 : columns < 4 ? 0.3 : 0.14;
        double left = 100 * (column + gap) / columns;
        double right = 100 * (column + 1 - gap) / columns;
        String name = engine.named(reducer.partition());
        if (reducer.counters().load(phase.unit()) == null) {
            chart.box(
                    "unknown",
                    new Box(left, right, TOP, floor),
                    name + (reducer.failed() ? " failed" : "") + "; its load is unknown");
            chart.explain("unknown", "unknown");
            return;
        }
        double load = load(phase, reducer);
        Long outputRows = reducer.counters().outputRows();
        if (outputRows != null) {
            joinColumn(reducer.counters(), load, outputRows, left, right, name);
            return;
        }
        boolean heavy = keys.isEmpty() && load >= Spread.SKEWED_FROM * mean;
        chart.box(
                heavy ? "hot" : "bar",
                new Box(left, right, load > 0 ? Math.min(y(load), floor - 1) : floor, floor),
                name + ": " + exact(load));
        if (heavy) {
            chart.explain("hot", "1.5x the mean or more");
        }
        double stacked = 0;
        for (KeyFindings.HotKey key : keys) {
            double own = key.load(cost);
            if (Objects.equals(key.partition(), reducer.partition()) && floor - y(own) >= 2) {
                String style = own > mean ? "hot" : "key";
                chart.box(
                        style + (columns > 40 ? "" : " segment"),
                        new Box(left, right, y(stacked + own), y(stacked)),
                        key.label().quoted(80) + ": " + exact(own) + " of " + name.toLowerCase(Locale.ROOT) + "'s "
                                + exact(load));
                chart.explain(style, own > mean ? "hot key" : "other heavy keys");
                chart.explain("bar", "all other keys");
                stacked += own;
            }
        }
    }

    /** Draws a join's column as a stack of the input's side, the other side, and the output's cost beyond both. */
    private void joinColumn(
            TaskMetrics counters, double load, long outputRows, double left, double right, String name) {
        long records = requireNonNullElse(counters.records(), 0L);
        double read = phase.unit().of((double) records, (double) requireNonNullElse(counters.bytes(), 0L));

        Long others = counters.otherRecords();
        double own = others == null || records == 0 ? read : read * (double) (records - others) / (double) records;
        String hover = name + ": " + Figures.exact(records) + " records"
                + (others == null ? "" : ", " + Figures.exact(others) + " of them the other side's") + "; "
                + Figures.exact(outputRows) + " output rows";
        chart.box("bar", new Box(left, right, own > 0 ? Math.min(y(own), floor - 1) : floor, floor), hover);
        chart.explain("bar", others == null ? "both sides" : "the input");
        if (read > own) {
            chart.box("other", new Box(left, right, y(read), y(own)), hover);
            chart.explain("other", "the other side");
        }
        if (load > read) {
            chart.box("output", new Box(left, right, y(load), y(read)), hover);
            chart.explain("output", "output rows beyond those");
        }
    }

    private void axis() {
        int count = phase.tasks().size();
        for (double partition :
                count <= 12 ? IntStream.range(0, count).asDoubleStream().toArray() : Ticks.wholeUpTo(count - 1)) {
            chart.text("tick middle", new Point(100 * (partition + 0.5) / count, floor + 16), 0, Figures.exact((long)
                    partition));
        }
        chart.line("axis", new Point(0, floor), new Point(100, floor));
    }

    private String exact(double load) {
        return phase.unit() == LoadUnit.SECONDS
                ? phase.unit().format(load)
                : Figures.exact(Math.round(load)) + " " + Labels.of(phase.unit());
    }

    private double y(double load) {
        return floor - (floor - TOP) * load / scale;
    }
}
