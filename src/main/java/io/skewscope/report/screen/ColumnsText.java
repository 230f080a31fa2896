package io.skewscope.report.screen;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import java.util.List;

/** Writes the text report of {@code columns}. */
final class ColumnsText {
    private static final int USUAL_COLUMNS = 15;
    private static final int NAME_WIDTH = 18;
    private static final int KEY_WIDTH = 20;

    private ColumnsText() {}

    static void write(ColumnsResult result, View view, Screen screen) {
        screen.headline(Headline.of(result));
        Step.of(result.next(), view.syntax()).ifPresent(screen::next);
        int rows = requireNonNullElse(view.rows(), USUAL_COLUMNS);
        BarTable table = new BarTable(List.of("column", "hottest value", "share", "nulls", "keys", "imbalance"), 2, "");
        result.columns().stream()
                .limit(rows)
                .forEach(column -> table.add(
                        List.of(
                                Printable.cut(Printable.escaped(column.name()), NAME_WIDTH),
                                column.hotKey().quoted(KEY_WIDTH - 2),
                                Figures.percent(column.hotShare()),
                                Figures.percent(column.nullShare()),
                                Figures.count((double) column.distinctKeys()),
                                Figures.ratio(column.imbalance())),
                        column.imbalance(),
                        ""));
        screen.blank();
        screen.add(table.render());
        if (result.columns().size() > rows) {
            screen.paragraph(Figures.exact(result.columns().size() - rows) + " more, with an imbalance of at most "
                    + Figures.ratio(result.columns().get(rows).imbalance()) + " (" + view.flag(Setting.ALL) + ")");
        }
        screen.blank();
        screen.paragraph(new Provenance(view.syntax()).of(result));
    }
}
