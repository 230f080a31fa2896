package io.skewscope.report.chart;

import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.Predicted;
import io.skewscope.input.profile.TimedReducer;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.LoadUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plots a timed reducer's cost against the size of a group, with both axes logarithmic. */
public final class CostChart {
    private static final int TOP = 24;
    private static final int FLOOR = 240;
    private static final int STEPS = 40;

    private final Chart chart = new Chart("Time against the size of a group", "", FLOOR + 26);
    private final GroupCost cost;
    private final double mostRecords;
    private final double leastSeconds;
    private final double mostSeconds;

    private CostChart(GroupCost cost, List<TimedReducer.Point> points) {
        this.cost = cost;
        mostRecords = 2
                * points.stream().mapToDouble(TimedReducer.Point::records).max().orElseThrow();
        leastSeconds = Math.min(
                        cost.seconds(1),
                        points.stream()
                                .mapToDouble(TimedReducer.Point::seconds)
                                .min()
                                .orElseThrow())
                / 2;
        mostSeconds = Math.max(
                cost.seconds(mostRecords),
                points.stream().mapToDouble(TimedReducer.Point::seconds).max().orElseThrow());
    }

    public static Optional<Figure> figure(Predicted analysis) {
        GroupCost cost = analysis.pricing().timed().orElse(null);
        if (cost == null || analysis.keys().heaviest().isEmpty()) {
            return Optional.empty();
        }
        List<TimedReducer.Point> measured = analysis.assumptions()
                .input()
                .origin()
                .timedReducer()
                .orElseThrow()
                .points();
        KeyFindings.HotKey key =
                Collections.max(analysis.keys().heaviest(), Comparator.comparingLong(KeyFindings.HotKey::records));
        double records = Math.max(1, (double) key.records());
        TimedReducer.Point hot = new TimedReducer.Point(records, cost.seconds(records));
        CostChart plot = new CostChart(
                cost, Stream.concat(measured.stream(), Stream.of(hot)).toList());
        plot.axes();
        plot.curve();
        measured.forEach(point -> plot.chart.dot("key", plot.at(point.records(), point.seconds()), 5, hover(point)));
        plot.chart.explain("key", "measured");
        Chart.Point place = plot.at(hot.records(), hot.seconds());
        plot.chart.dot("hot ring", place, 7, hover(hot));
        plot.chart.label(
                "note halo",
                new Chart.Point(place.x(), place.y() - 12),
                key.label().quoted(26) + ", " + time(hot.seconds()));
        plot.chart.explain("hot", "the heaviest key, predicted");
        return Optional.of(Figure.of(
                cost.isSteep() ? "A group's time grows faster than its size" : "A group's time follows its size",
                "The reducer's time for one group against that group's records, on logarithmic axes. The line is the fit.",
                plot.chart));
    }

    private static String hover(TimedReducer.Point point) {
        return Figures.count(point.records(), "record") + ": " + time(point.seconds());
    }

    private static String time(double seconds) {
        return seconds < 0.001 ? Figures.decimal(seconds * LoadUnit.MICROS, 2) + "µs" : Figures.duration(seconds);
    }

    private void axes() {
        double step = mostSeconds / leastSeconds > 1e6 ? 100 : 10;
        for (double seconds = Math.pow(10, Math.ceil(Math.log10(leastSeconds)));
                seconds <= mostSeconds;
                seconds *= step) {
            chart.rule(at(1, seconds).y(), time(seconds));
        }
        chart.line("axis", new Chart.Point(0, FLOOR), new Chart.Point(100, FLOOR));
        for (double records = 1; records <= mostRecords; records *= mostRecords > 1e7 ? 100 : 10) {
            chart.text(
                    "tick middle",
                    new Chart.Point(at(records, leastSeconds).x(), FLOOR + 18),
                    0,
                    Figures.count(records));
        }
    }

    private void curve() {
        for (int step = 0; step < STEPS; step++) {
            double from = Math.pow(mostRecords, step / (double) STEPS);
            double to = Math.pow(mostRecords, (step + 1.0) / STEPS);
            chart.line("curve", at(from, cost.seconds(from)), at(to, cost.seconds(to)));
        }
    }

    private Chart.Point at(double records, double seconds) {
        return new Chart.Point(
                100 * Math.log(records) / Math.log(mostRecords),
                FLOOR - (FLOOR - TOP) * Math.log(seconds / leastSeconds) / Math.log(mostSeconds / leastSeconds));
    }
}
