package io.skewscope.report.chart;

import java.util.List;

/** Draws named bars of time, one below the other and on one scale. */
public final class BarsChart {
    private static final int ROW = 42;

    /** One part of a bar. {@code meaning} is what the legend says of its style, or empty. */
    public record Part(String style, double seconds, String hover, String meaning) {}

    public record Bar(String label, boolean standsOut, List<Part> parts) {}

    private BarsChart() {}

    public static Chart draw(String description, List<Bar> bars) {
        Chart chart = new Chart(description, "", bars.size() * ROW);
        double longest = Math.max(
                1e-3,
                bars.stream()
                        .mapToDouble(bar ->
                                bar.parts.stream().mapToDouble(Part::seconds).sum())
                        .max()
                        .orElse(0));
        double top = 0;
        for (Bar bar : bars) {
            chart.text((bar.standsOut ? "note" : "plain") + " start", new Chart.Point(0, top + 13), 0, bar.label);
            double left = 0;
            for (Part part : bar.parts) {
                double right = left + 100 * part.seconds / longest;
                chart.box(part.style, new Chart.Box(left, Math.max(0.3, right), top + 19, top + 35), part.hover);
                if (!part.meaning.isEmpty()) {
                    chart.explain(part.style, part.meaning);
                }
                left = right;
            }
            top += ROW;
        }
        return chart;
    }
}
