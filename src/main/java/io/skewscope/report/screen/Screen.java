package io.skewscope.report.screen;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.text.Printable;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.List;

/** Collects the lines of a text report. Callers must escape all text first. */
final class Screen {
    static final int WIDTH = 80;
    static final int HEIGHT = 24;

    private static final int LABEL_WIDTH = 8;
    private static final String EIGHTHS = " ▏▎▍▌▋▊▉";

    private final List<String> lines = new ArrayList<>();
    private final View view;

    Screen(View view) {
        this.view = view;
    }

    void headline(Headline headline) {
        int first = lines.size();
        item(headline.label(), headline.sentence());
        if (view.colour()) {
            String colour = switch (headline.tone()) {
                case GOOD -> "32";
                case BAD -> "31";
                case NEUTRAL -> "33";
            };
            lines.set(
                    first,
                    "\033[1;" + colour + "m" + headline.label() + "\033[0m"
                            + lines.get(first).substring(headline.label().length()));
        }
    }

    /** Adds a label, and text that wraps beside it. */
    void item(String label, String text) {
        wrap(padded(label), text, " ".repeat(LABEL_WIDTH));
    }

    /** Adds a line for the user to paste, which is never wrapped. */
    void code(String label, String line) {
        lines.add(padded(label) + line);
    }

    void next(Step step) {
        if (step.isCommand()) {
            code("Next", step.text());
        } else {
            item("Next", step.text());
        }
    }

    void paragraph(String text) {
        wrap("", text, "");
    }

    void blank() {
        lines.add("");
    }

    void add(List<String> more) {
        lines.addAll(more);
    }

    /** Removes blank lines, the last first, until the report fits the screen. */
    void tighten() {
        while (lines.size() > HEIGHT && lines.contains("")) {
            lines.remove(lines.lastIndexOf(""));
        }
    }

    List<String> lines() {
        return lines;
    }

    private static String padded(String label) {
        return label + " ".repeat(label.length() < LABEL_WIDTH - 1 ? LABEL_WIDTH - label.length() : 2);
    }

    private void wrap(String start, String text, String indent) {
        String prefix = start;
        for (String rest = text; !rest.isEmpty(); prefix = indent) {
            String fits = Printable.fitting(rest, WIDTH - prefix.length());
            int space = rest.lastIndexOf(' ', fits.length());
            int cut = fits.length() == rest.length() || space <= 0 ? fits.length() : space;
            lines.add(prefix + rest.substring(0, cut));
            rest = rest.substring(cut).replaceFirst("^ ", "");
        }
    }

    /** Returns a bar that fills a share of the width, in eighths of a column. Any share above 0 is visible. */
    static String bar(double share, int width) {
        int eighths = share > 0 ? (int) Math.max(1, Math.round(8 * width * Math.min(1, share))) : 0;
        return "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : EIGHTHS.substring(eighths % 8, eighths % 8 + 1));
    }

    @Override
    public String toString() {
        return lines.stream().map(String::stripTrailing).collect(joining("\n", "", "\n"));
    }
}
