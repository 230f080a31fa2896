package io.skewscope.report.screen;

import io.skewscope.base.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A text table whose rows have cells, a bar and a note, which share the screen's width. */
final class BarTable {
    private static final int LEAST_BAR = 8;
    private static final int MOST_BAR = 30;

    private record Line(List<String> cells, double bar, String note) {}

    private final List<Line> lines = new ArrayList<>();
    private final int leftAligned;

    /** The first {@code leftAligned} columns hold words and align left. The rest hold numbers and align right. */
    BarTable(List<String> header, int leftAligned, String noteHeader) {
        this.leftAligned = leftAligned;
        add(header, 0, noteHeader);
    }

    void add(List<String> cells, double bar, String note) {
        lines.add(new Line(cells, bar, note));
    }

    List<String> render() {
        int[] widths = IntStream.range(0, lines.get(0).cells.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> Printable.width(line.cells.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        double longest = lines.stream().mapToDouble(Line::bar).max().orElse(0);
        int left = Screen.WIDTH - Arrays.stream(widths).map(width -> width + 2).sum();
        int noteWidth = lines.stream()
                .mapToInt(line -> Printable.width(line.note))
                .max()
                .orElse(0);
        int barWidth =
                longest == 0 || left < LEAST_BAR ? 0 : Math.min(MOST_BAR, Math.max(LEAST_BAR, left - noteWidth - 2));
        int noteRoom = barWidth == 0 ? Integer.MAX_VALUE : left - barWidth - 2;
        return lines.stream()
                .map(line -> {
                    StringBuilder text = new StringBuilder();
                    for (int column = 0; column < widths.length; column++) {
                        String cell = line.cells.get(column);
                        String padding = " ".repeat(widths[column] - Printable.width(cell));
                        text.append(column < leftAligned ? cell + padding : padding + cell)
                                .append("  ");
                    }
                    if (barWidth > 0) {
                        String bar = Screen.bar(line.bar / longest, barWidth);
                        text.append(bar).append(" ".repeat(barWidth - bar.length() + 2));
                    }
                    return text.append(noteRoom < 4 ? "" : Printable.cut(line.note, noteRoom))
                            .toString();
                })
                .toList();
    }
}
