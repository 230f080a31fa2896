package io.skewscope.report.screen;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Printable;
import io.skewscope.report.page.Fact;
import io.skewscope.report.page.Page;
import io.skewscope.report.page.Table;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.List;

/** Renders a page as text. Unless the user asked for a number of rows, it is kept to one screen. */
public final class Screen {
    static final int WIDTH = 80;
    private static final int HEIGHT = 24;
    private static final int LABEL_WIDTH = 8;

    /** The smallest table has a blank line, a header, two rows and a line for the rest. */
    private static final int LEAST_TABLE_LINES = 5;

    private Screen() {}

    public static String render(Page page, View view) {
        List<String> foot = new ArrayList<>();
        page.tables.forEach(table -> foot.addAll(lines(table)));
        foot.addAll(page.provenance.isEmpty() ? List.of() : List.of(""));
        page.provenance.forEach(paragraph -> foot.addAll(wrapped("", paragraph, "")));
        int room = view.isBrief() ? HEIGHT - foot.size() : Integer.MAX_VALUE;
        List<String> lines = head(page, view);
        addFacts(page.facts, room - (page.mainTable == null ? 0 : LEAST_TABLE_LINES), view, lines);
        if (page.mainTable != null) {
            lines.addAll(lines(page.mainTable.apply(room - lines.size() - 1)));
        }
        lines.addAll(foot);
        while (view.isBrief() && lines.size() > HEIGHT && lines.contains("")) {
            lines.remove(lines.lastIndexOf(""));
        }
        return lines.stream().map(String::stripTrailing).collect(joining("\n", "", "\n"));
    }

    private static List<String> head(Page page, View view) {
        List<String> lines = new ArrayList<>();
        page.answer.forEach(line -> lines.add(padded(lines.isEmpty() ? "USE" : "") + line));
        Headline headline = page.headline;
        if (headline != null && lines.isEmpty()) {
            lines.addAll(lines(new Fact(headline.label(), headline.sentence(), Fact.Kind.WORDS)));
            String colour = switch (headline.tone()) {
                case GOOD -> "32";
                case BAD -> "31";
                case NEUTRAL -> "33";
            };
            if (view.medium() == View.Medium.COLOUR) {
                lines.set(
                        0,
                        "\033[1;" + colour + "m" + headline.label() + "\033[0m"
                                + lines.get(0).substring(headline.label().length()));
            }
        }
        return lines;
    }

    /** Adds the facts, with as many of the asides as leave room for the others. */
    private static void addFacts(List<Fact> facts, int room, View view, List<String> lines) {
        long asides =
                facts.stream().filter(fact -> fact.kind() == Fact.Kind.ASIDE).count();
        int owed = facts.stream()
                .filter(fact -> fact.kind() != Fact.Kind.ASIDE)
                .mapToInt(fact -> lines(fact).size())
                .sum();
        for (Fact fact : facts) {
            List<String> own = lines(fact);
            if (fact.kind() != Fact.Kind.ASIDE) {
                owed -= own.size();
                lines.addAll(own);
            } else if (asides > 0) {
                boolean fits = lines.size() + own.size() + owed + (asides > 1 ? 1 : 0) <= room;
                lines.addAll(
                        fits
                                ? own
                                : lines(new Fact(
                                        fact.term(),
                                        asides + " more, which " + view.flag(Setting.ALL) + " shows.",
                                        Fact.Kind.WORDS)));
                asides = fits ? asides - 1 : 0;
            }
        }
    }

    private static List<String> lines(Table table) {
        List<String> lines = new ArrayList<>(table.isEmpty() ? List.of() : List.of(""));
        lines.addAll(table.rows.isEmpty() ? List.of() : BarTable.render(table));
        table.lines.forEach(fact -> lines.addAll(lines(fact)));
        return lines;
    }

    private static List<String> lines(Fact fact) {
        String start = fact.term() == null ? "" : padded(fact.term());
        return fact.isCode()
                ? List.of(start + fact.text())
                : wrapped(start, fact.text(), fact.term() == null ? "" : padded(""));
    }

    private static String padded(String label) {
        return label + " ".repeat(label.length() < LABEL_WIDTH - 1 ? LABEL_WIDTH - label.length() : 2);
    }

    private static List<String> wrapped(String start, String text, String indent) {
        List<String> lines = new ArrayList<>();
        String prefix = start;
        for (String rest = text; !rest.isEmpty(); prefix = indent) {
            String fits = Printable.fitting(rest, WIDTH - prefix.length());
            int space = rest.lastIndexOf(' ', fits.length());
            int cut = fits.length() == rest.length() || space <= 0 ? fits.length() : space;
            lines.add(prefix + rest.substring(0, cut));
            rest = rest.substring(cut).replaceFirst("^ ", "");
        }
        return lines;
    }
}
