package io.skewscope.report.chart;

import io.skewscope.base.text.Figures;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.model.load.Spread;

/** Draws the heaviest loads that one column would give as the key. */
public final class ColumnChart {
    private static final int TEXT_HEIGHT = 22;
    private static final int BAR_HEIGHT = 56;

    private ColumnChart() {}

    public static Chart draw(ColumnsResult.Column column, String name) {
        int bottom = TEXT_HEIGHT + BAR_HEIGHT;
        Chart chart = new Chart(
                "The loads by " + name, name + ": " + Figures.ratio(column.imbalance()), bottom + TEXT_HEIGHT);
        chart.text(
                "plain start",
                new Chart.Point(0, 12),
                0,
                Figures.count((double) column.distinctKeys(), "key") + "; "
                        + column.hotKey().quoted(20) + " holds " + Figures.percent(column.hotShare()));
        double pixelsOfMean = BAR_HEIGHT / Math.max(2, column.imbalance());
        double width = 100.0 / column.heaviest().size();
        for (int rank = 0; rank < column.heaviest().size() && column.heaviest().get(rank) > 0; rank++) {
            double load = column.heaviest().get(rank);
            chart.box(
                    load >= Spread.SKEWED_FROM ? "hot" : "bar",
                    new Chart.Box(rank * width, (rank + 0.85) * width, bottom - load * pixelsOfMean, bottom),
                    Figures.ratio(load) + " the mean");
        }
        chart.line("axis", new Chart.Point(0, bottom), new Chart.Point(100, bottom));
        chart.line("mean", new Chart.Point(0, bottom - pixelsOfMean), new Chart.Point(100, bottom - pixelsOfMean));
        return chart;
    }
}
