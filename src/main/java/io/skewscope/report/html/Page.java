package io.skewscope.report.html;

import io.skewscope.base.text.Labels;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import java.util.List;
import java.util.Locale;

/** The content of an HTML page. The template escapes every string in it. */
record Page(
        String title,
        String tone,
        String label,
        String headline,
        List<Lead> leads,
        List<Stat> stats,
        List<String> warnings,
        List<Section> sections,
        List<String> provenance) {

    static Page of(
            Headline headline,
            List<Lead> leads,
            List<Stat> stats,
            List<String> warnings,
            List<Section> sections,
            List<String> provenance) {
        return new Page(
                "Skewscope: " + headline.label().toLowerCase(Locale.ROOT),
                Labels.of(headline.tone()),
                headline.label(),
                headline.sentence(),
                leads,
                stats,
                warnings,
                sections,
                provenance);
    }

    record Lead(String term, String text, boolean code) {
        static Lead of(Step step) {
            return new Lead("Next", step.text(), step.isCommand());
        }
    }

    record Stat(String value, String name) {}

    record Section(String heading, String caption, List<Chart> charts, List<Listing> listings, List<Grid> grids) {
        static Section of(String heading, String caption, Chart chart, Grid... grids) {
            return new Section(heading, caption, List.of(chart), List.of(), List.of(grids));
        }
    }

    record Listing(String name, String source, boolean open) {}

    /** A table of exact figures. */
    record Grid(String summary, List<String> header, List<List<String>> rows) {
        /** Returns whether the table starts unfolded, which only a short one does. */
        boolean open() {
            return rows.size() <= 12;
        }
    }
}
