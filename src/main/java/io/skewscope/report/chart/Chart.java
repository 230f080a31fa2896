package io.skewscope.report.chart;

import io.skewscope.base.text.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * An SVG drawing. X coordinates are percentages of the width and y coordinates are pixels, so that the chart fills a
 * phone or a page while its text keeps its size.
 */
public final class Chart {
    private static final List<String> LEGEND_ORDER =
            List.of("hot", "key", "bar", "other", "output", "failed", "unknown", "hollow", "idle", "mean");

    record Attribute(String name, String value) {}

    record Shape(String tag, String style, List<Attribute> attributes, String text, String hover) {}

    record Swatch(String style, String meaning) {}

    /** A rectangle, from left to right in percent and from top to bottom in pixels. */
    record Box(double left, double right, double top, double bottom) {}

    record Point(double x, double y) {}

    final String description;
    final String subtitle;
    final int height;
    final List<Shape> shapes = new ArrayList<>();
    final Set<Swatch> legend = new TreeSet<>(Comparator.comparingInt(swatch -> LEGEND_ORDER.indexOf(swatch.style)));

    Chart(String description, String subtitle, int height) {
        this.description = description;
        this.subtitle = subtitle;
        this.height = height;
    }

    void box(String style, Box box, String hover) {
        shapes.add(new Shape(
                "rect",
                style,
                List.of(
                        across("x", box.left),
                        across("width", box.right - box.left),
                        down("y", box.top),
                        down("height", box.bottom - box.top)),
                "",
                hover));
    }

    void line(String style, Point from, Point to) {
        shapes.add(new Shape(
                "line",
                style,
                List.of(across("x1", from.x), down("y1", from.y), across("x2", to.x), down("y2", to.y)),
                "",
                ""));
    }

    void dot(String style, Point centre, double radius, String hover) {
        shapes.add(new Shape(
                "circle", style, List.of(across("cx", centre.x), down("cy", centre.y), down("r", radius)), "", hover));
    }

    /** Adds text. The style says which part of the text is anchored at the point: "start", "middle" or "end". */
    void text(String style, Point at, double nudge, String text) {
        shapes.add(new Shape("text", style, List.of(across("x", at.x), down("y", at.y), down("dx", nudge)), text, ""));
    }

    /** Adds text that is anchored so as to stay inside the chart, wherever its point is. */
    void label(String style, Point at, String text) {
        text(
                style + (at.x < 35 ? " start" : at.x > 65 ? " end" : " middle"),
                at,
                at.x < 35 ? -8 : at.x > 65 ? 8 : 0,
                text);
    }

    /** Adds a horizontal grid line with its value in the margin. */
    void rule(double y, String value) {
        line("grid", new Point(0, y), new Point(100, y));
        text("tick end", new Point(0, y + 4), -6, value);
    }

    void explain(String style, String meaning) {
        legend.add(new Swatch(style, meaning));
    }

    private static Attribute across(String name, double percent) {
        return new Attribute(name, Figures.decimal(percent, 3) + "%");
    }

    private static Attribute down(String name, double pixels) {
        return new Attribute(name, Figures.decimal(pixels, 1));
    }
}
