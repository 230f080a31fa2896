package io.skewscope.report.screen;

import io.skewscope.base.text.Printable;
import io.skewscope.report.page.Table;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Renders a table's rows as text. Their cells, bars and notes share the screen's width. */
final class BarTable {
    private static final int LEAST_BAR = 8;
    private static final int MOST_BAR = 20;

    private static final String EIGHTHS = " ▏▎▍▌▋▊▉";

    private BarTable() {}

    static List<String> render(Table table) {
        List<Table.Row> lines =
                Stream.concat(Stream.of(table.header), table.rows.stream()).toList();
        int[] widths = IntStream.range(0, lines.get(0).cells().size())
                .map(column -> lines.stream()
                        .mapToInt(line -> Printable.width(line.cells().get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        double longest = lines.stream().mapToDouble(Table.Row::bar).max().orElse(0);
        int left = Screen.WIDTH - Arrays.stream(widths).map(width -> width + 2).sum();
        int noteWidth = lines.stream()
                .mapToInt(line -> Printable.width(line.note()))
                .max()
                .orElse(0);
        int barWidth =
                longest == 0 || left < LEAST_BAR ? 0 : Math.min(MOST_BAR, Math.max(LEAST_BAR, left - noteWidth - 2));
        int noteRoom = barWidth == 0 ? Integer.MAX_VALUE : left - barWidth - 2;
        return lines.stream()
                .map(line -> {
                    StringBuilder text = new StringBuilder();
                    for (int column = 0; column < widths.length; column++) {
                        String cell = line.cells().get(column);
                        String padding = " ".repeat(widths[column] - Printable.width(cell));
                        text.append(column < table.wordColumns ? cell + padding : padding + cell)
                                .append("  ");
                        if (barWidth > 0 && column == table.barColumn) {
                            String bar = line.bar() == Table.OFF_THE_SCALE
                                    ? bar(1, barWidth - 1) + "…"
                                    : bar(line.bar() / longest, barWidth);
                            text.append(bar).append(" ".repeat(barWidth - bar.length() + 2));
                        }
                    }
                    return text.append(noteRoom < 4 ? "" : Printable.cut(line.note(), noteRoom))
                            .toString();
                })
                .toList();
    }

    /** Returns a bar that fills a share of the width, in eighths of a column. Any share above 0 is visible. */
    private static String bar(double share, int width) {
        int eighths = share > 0 ? (int) Math.max(1, Math.round(8 * width * Math.min(1, share))) : 0;
        return "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : EIGHTHS.substring(eighths % 8, eighths % 8 + 1));
    }
}
