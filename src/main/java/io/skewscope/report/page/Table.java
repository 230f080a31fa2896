package io.skewscope.report.page;

import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows of cells, each with a bar and a note, and then some lines of text. A table may have only those lines. */
public final class Table {
    /** A screen draws {@code bar} in proportion to the table's longest. */
    public record Row(List<String> cells, double bar, String note) {}

    /** The bar of a row that is far longer than the others, and would flatten them. */
    public static final double OFF_THE_SCALE = -1;

    /** What a web page calls the table. */
    public final String title;

    public final Row header;

    /** How many of the first columns hold words. The rest hold numbers. */
    public final int wordColumns;

    /** The column whose figures the bars show, and beside which they stand. */
    public int barColumn;

    public final List<Row> rows = new ArrayList<>();
    public final List<Fact> lines = new ArrayList<>();

    Table(String title, List<String> header, int wordColumns, String noteHeader) {
        this.title = title;
        this.header = new Row(header, 0, noteHeader);
        this.wordColumns = wordColumns;
        barColumn = header.size() - 1;
    }

    /** Puts the bars beside the first of these columns that the table has. */
    Table withBarAfter(String... columns) {
        Arrays.stream(columns)
                .mapToInt(header.cells::indexOf)
                .filter(at -> at >= 0)
                .findFirst()
                .ifPresent(at -> barColumn = at);
        return this;
    }

    static Table ofLines(String title) {
        return new Table(title, List.of(), 0, "");
    }

    void add(List<String> cells, double bar, String note) {
        rows.add(new Row(cells, bar, note));
    }

    void say(String paragraph) {
        lines.add(new Fact(null, paragraph, Fact.Kind.WORDS));
    }

    /** Says how many rows are left out, and what is known of them. */
    void more(int count, String known, View view) {
        say(Figures.exact(count) + " more" + known + " ("
                + (view.isWeb() ? view.flag(Setting.FORMAT) + " csv" : view.flag(Setting.ALL)) + ")");
    }

    public boolean isEmpty() {
        return rows.isEmpty() && lines.isEmpty();
    }
}
