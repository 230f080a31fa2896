package io.skewscope.report.html;

import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.model.load.Spread;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import java.util.List;

/** Builds the HTML page of {@code columns}. */
final class ColumnsPage {
    private static final int TEXT_HEIGHT = 22;
    private static final int BAR_HEIGHT = 56;

    private ColumnsPage() {}

    static Page of(ColumnsResult result, View view) {
        List<ColumnsResult.Column> columns = view.first(result.columns());
        int shown = result.columns().get(0).heaviest().size();
        return Page.of(
                Headline.of(result),
                Step.of(result.next(), view.syntax()).map(Page.Lead::of).stream()
                        .toList(),
                List.of(
                        new Page.Stat(
                                Figures.count((double) result.summary().totals().records()), "records"),
                        new Page.Stat(Figures.exact(result.columns().size()), "columns"),
                        new Page.Stat(Figures.exact(result.skewedColumns()), "skewed as the key")),
                view.syntax().warnings(result),
                List.of(new Page.Section(
                        "Each column as the key",
                        "The loads of the " + (shown < result.reducers() ? shown + " heaviest " : "")
                                + result.engine().units()
                                + ", the heaviest first. The dashed line is the mean, and orange is 1.5 times that or more.",
                        columns.stream().map(ColumnsPage::chart).toList(),
                        List.of(),
                        List.of(table(columns)))),
                List.of(new Provenance(view.syntax()).of(result)));
    }

    private static String name(ColumnsResult.Column column) {
        return Printable.cut(Printable.escaped(column.name()), 32);
    }

    private static Chart chart(ColumnsResult.Column column) {
        int bottom = TEXT_HEIGHT + BAR_HEIGHT;
        Chart chart = new Chart(
                "The loads by " + name(column),
                name(column) + ": " + Figures.ratio(column.imbalance()),
                bottom + TEXT_HEIGHT);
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

    private static Page.Grid table(List<ColumnsResult.Column> columns) {
        return new Page.Grid(
                "The figures",
                List.of("column", "hottest value", "share", "nulls", "keys", "imbalance"),
                columns.stream()
                        .map(column -> List.of(
                                name(column),
                                column.hotKey().quoted(32),
                                Figures.percent(column.hotShare()),
                                Figures.percent(column.nullShare()),
                                Figures.exact(column.distinctKeys()),
                                Figures.ratio(column.imbalance())))
                        .toList());
    }
}
