package io.skewscope.report.chart;

import java.util.List;

/** One section of a web page: charts under a heading, and any code that they are about. */
public record Figure(String heading, String caption, List<Chart> charts, List<Listing> listings) {
    public record Listing(String name, String source, boolean open) {}

    public static Figure of(String heading, String caption, Chart chart) {
        return new Figure(heading, caption, List.of(chart), List.of());
    }
}
