package io.skewscope.report.page;

import io.skewscope.command.result.NextStep;
import io.skewscope.report.chart.Figure;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one report says, in order. A screen leaves out the {@link #stats} and the {@link #figures}. All text is already safe for a terminal. */
public final class Page {
    /** Null for a report that is only a list. */
    public final @Nullable Headline headline;

    /** The job or the file that the report is about, which names a web page. */
    public String subject = "";

    /** The lines to paste that are the report's answer, and that a screen shows in place of the headline. */
    public final List<String> answer = new ArrayList<>();

    public final List<Fact> facts = new ArrayList<>();
    public final List<Stat> stats = new ArrayList<>();

    /** The charts, which are drawn only if they are shown. */
    public Supplier<List<Figure>> figures = List::of;

    /** Gives the first table, for so many free lines of a screen. Null if the report has no table that can shrink. */
    public @Nullable IntFunction<Table> mainTable;

    public final List<Table> tables = new ArrayList<>();

    /** How the report's figures are known. */
    public final List<String> provenance = new ArrayList<>();

    public record Stat(String value, String name) {}

    Page(@Nullable Headline headline) {
        this.headline = headline;
    }

    void say(String term, String text) {
        facts.add(new Fact(term, text, Fact.Kind.WORDS));
    }

    void next(@Nullable NextStep next, View view) {
        Step.of(next, view.syntax()).map(Fact::of).ifPresent(facts::add);
    }

    void stat(String value, String name) {
        stats.add(new Stat(value, name));
    }
}
