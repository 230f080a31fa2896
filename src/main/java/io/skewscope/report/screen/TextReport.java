package io.skewscope.report.screen;

import io.skewscope.check.Violation;
import io.skewscope.command.Analysis;
import io.skewscope.command.Checking;
import io.skewscope.command.Fixing;
import io.skewscope.command.InputFacts;
import io.skewscope.command.Locations;
import io.skewscope.command.Profiling;
import io.skewscope.command.Result;
import io.skewscope.command.Tuning;
import io.skewscope.keys.ProfileHeader;
import io.skewscope.partition.Scheme;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import io.skewscope.text.Figures;
import io.skewscope.text.Labels;
import io.skewscope.text.Shown;

/** Renders any result as text. */
public final class TextReport {
    private TextReport() {}

    public static String render(Result result, View view) {
        Screen screen = new Screen(view);
        if (result instanceof Analysis analysis) {
            new AnalysisText(analysis, view).writeTo(screen);
        } else if (result instanceof Tuning tuning) {
            AdviceText.write(tuning, view, screen);
        } else if (result instanceof Fixing fixing) {
            AdviceText.write(fixing, view, screen);
        } else if (result instanceof Checking checking) {
            write(checking, screen);
        } else if (result instanceof Locations locations) {
            write(locations, screen);
        } else {
            write((Profiling) result, screen);
        }
        if (view.rows() == null && !(result instanceof Locations)) {
            screen.tighten();
        }
        return screen.toString();
    }

    private static void write(Checking checking, Screen screen) {
        screen.headline(Headline.of(checking));
        for (Violation violation : checking.violations()) {
            screen.item("Fault", Labels.of(violation.kind()) + ": " + violation.finding());
            screen.item("Mend", violation.mend());
        }
        InputFacts input = checking.input();
        if (input != null && !checking.checked().isEmpty()) {
            screen.blank();
            screen.paragraph("Tried on " + Provenance.name(input) + " ("
                    + Figures.count((double) input.summary().totals().records(), "record") + ", "
                    + Figures.count((double) input.distinctKeys(), "key") + "): "
                    + String.join("; ", checking.checked()) + ".");
        }
    }

    private static void write(Locations locations, Screen screen) {
        Scheme scheme = locations.scheme();
        for (Locations.Location location : locations.keys()) {
            screen.paragraph(location.key().quoted(48)
                    + (location.partition() == null
                            ? " goes to no reducer."
                            : " goes to " + scheme.engine().unit() + " " + location.partition() + " of "
                                    + locations.reducers() + "."));
            screen.item("", (location.hash() == null ? "" : "hash " + location.hash() + "; ") + location.working());
            Locations.Textbook textbook = location.textbook();
            if (textbook != null) {
                screen.item(
                        "",
                        "The textbook String.hashCode(), " + textbook.hash() + ", would give " + textbook.partition()
                                + ". Text differs: it hashes the UTF-8 bytes, starting from 1.");
            }
        }
        screen.blank();
        screen.paragraph("By " + scheme.partitioning().title() + " on "
                + scheme.format().typeName() + "; " + scheme.engine().units() + " count from 0.");
    }

    private static void write(Profiling profiling, Screen screen) {
        ProfileHeader header = profiling.header();
        screen.headline(new Headline(
                "SAVED",
                Headline.Tone.GOOD,
                Shown.escaped(profiling.path()) + " holds "
                        + Figures.count((double) header.totals().records(), "record") + " in "
                        + Figures.count((double) header.distinctKeys(), "key") + " of "
                        + Shown.list(header.schema().columns())
                        + (profiling.jobId() == null ? "." : ", counted by " + profiling.jobId() + ".")));
        screen.next(profiling.next());
    }
}
