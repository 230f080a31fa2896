package io.skewscope.report.page;

import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.report.chart.ColumnChart;
import io.skewscope.report.chart.Figure;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import java.util.List;
import java.util.function.Function;

/** The page of {@code columns}. */
final class ColumnsPage {
    private static final int COLUMNS_ON_A_SCREEN = 15;
    private static final int NAME_WIDTH = 18;

    private ColumnsPage() {}

    static Page of(ColumnsResult result, View view) {
        Page page = new Page(Headline.of(result));
        page.subject = Printable.escaped(result.input());
        page.next(result.next(), view);
        page.stat(Figures.count((double) result.summary().totals().records()), "records");
        page.stat(Figures.exact(result.columns().size()), "columns");
        page.stat(Figures.exact(result.skewedColumns()), "skewed as the key");
        List<ColumnsResult.Column> shown = result.columns().stream()
                .limit(view.rowsOr(COLUMNS_ON_A_SCREEN))
                .toList();
        Function<ColumnsResult.Column, String> name =
                column -> Printable.cut(Printable.escaped(column.name()), view.width(NAME_WIDTH));
        int loads = result.columns().get(0).heaviest().size();
        page.figures = () -> List.of(new Figure(
                "Each column as the key",
                "The loads of the " + (loads < result.reducers() ? loads + " heaviest " : "")
                        + result.engine().units()
                        + ", the heaviest first. The dashed line is the mean, and orange is 1.5 times that or more.",
                shown.stream()
                        .map(column -> ColumnChart.draw(column, name.apply(column)))
                        .toList(),
                List.of()));
        Table table = new Table(
                "The columns", List.of("column", "hottest value", "share", "nulls", "keys", "imbalance"), 2, "");
        for (ColumnsResult.Column column : shown) {
            table.add(
                    List.of(
                            name.apply(column),
                            column.hotKey().quoted(view.width(NAME_WIDTH)),
                            Figures.percent(column.hotShare()),
                            Figures.percent(column.nullShare()),
                            view.isWeb()
                                    ? Figures.exact(column.distinctKeys())
                                    : Figures.count((double) column.distinctKeys()),
                            Figures.ratio(column.imbalance())),
                    column.imbalance(),
                    "");
        }
        if (shown.size() < result.columns().size()) {
            table.more(
                    result.columns().size() - shown.size(),
                    ", with an imbalance of at most "
                            + Figures.ratio(result.columns().get(shown.size()).imbalance()),
                    view);
        }
        page.tables.add(table);
        page.provenance.add(new Provenance(view.syntax()).of(result));
        return page;
    }
}
