package io.skewscope.report.screen;

import static java.util.stream.Collectors.joining;

import io.skewscope.advice.check.Violation;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.CheckResult;
import io.skewscope.command.result.ColumnsResult;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.LocateResult;
import io.skewscope.command.result.ProfileResult;
import io.skewscope.command.result.Result;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.command.result.TuneResult;
import io.skewscope.engine.ShuffleSpec;
import io.skewscope.engine.partition.HashSteps;
import io.skewscope.input.profile.ProfileHeader;
import io.skewscope.job.InputFacts;
import io.skewscope.report.findings.CheckWords;
import io.skewscope.report.findings.Explanation;
import io.skewscope.report.findings.HashStepsWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;

/** Renders any result as text. */
public final class TextReport implements Result.Visitor<Screen> {
    private final View view;
    private final Screen screen;

    private TextReport(View view) {
        this.view = view;
        screen = new Screen(view);
    }

    public static String render(Result result, View view) {
        return result.accept(new TextReport(view)).toString();
    }

    /** Unless the user asked for a number of rows, a report is kept to one screen. */
    private Screen fitted() {
        if (view.rows() == null) {
            screen.tighten();
        }
        return screen;
    }

    @Override
    public Screen visit(AnalyzeResult result) {
        new AnalysisText(result, view).writeTo(screen);
        return fitted();
    }

    @Override
    public Screen visit(TuneResult result) {
        AdviceText.write(result, view, screen);
        return fitted();
    }

    @Override
    public Screen visit(FixResult result) {
        AdviceText.write(result, view, screen);
        return fitted();
    }

    @Override
    public Screen visit(CheckResult checking) {
        screen.headline(Headline.of(checking));
        for (Violation violation : checking.violations()) {
            Explanation words = CheckWords.of(violation, view.syntax());
            screen.item("Fault", Labels.of(violation.kind()) + ": " + words.finding());
            screen.item("Fix", words.outlook());
        }
        InputFacts input = checking.input();
        if (input != null && !checking.checked().isEmpty()) {
            screen.blank();
            screen.paragraph("Tried on " + Provenance.name(input) + " ("
                    + Figures.count((double) input.summary().totals().records(), "record") + ", "
                    + Figures.count((double) input.distinctKeys(), "key") + "): "
                    + checking.checked().stream().map(CheckWords::of).collect(joining("; ")) + ".");
        }
        return fitted();
    }

    @Override
    public Screen visit(LocateResult locations) {
        ShuffleSpec spec = locations.spec();
        for (LocateResult.Location location : locations.keys()) {
            screen.paragraph(location.key().quoted(48)
                    + (location.partition() == null
                            ? " goes to no reducer."
                            : " goes to " + spec.engine().unit() + " " + location.partition() + " of "
                                    + locations.reducers() + "."));
            screen.item(
                    "",
                    (location.hash() == null ? "" : "hash " + location.hash() + "; ")
                            + HashStepsWords.of(location, locations));
            HashSteps.Textbook textbook = location.textbook();
            if (textbook != null) {
                screen.item(
                        "",
                        "The textbook String.hashCode(), " + textbook.hash() + ", would give " + textbook.partition()
                                + ". Text differs: it hashes the UTF-8 bytes, starting from 1.");
            }
        }
        screen.blank();
        screen.paragraph("By " + spec.partitioners().title() + " on "
                + spec.format().typeName() + "; " + spec.engine().units() + " count from 0.");
        return screen;
    }

    @Override
    public Screen visit(ProfileResult profiling) {
        ProfileHeader header = profiling.header();
        screen.headline(new Headline(
                "SAVED",
                Headline.Tone.GOOD,
                Printable.escaped(profiling.path()) + " holds "
                        + Figures.count((double) header.totals().records(), "record") + " in "
                        + Figures.count((double) header.distinctKeys(), "key")
                        + (header.job() == null
                                ? " of " + Printable.list(header.schema().columns())
                                : "")
                        + (profiling.jobId() == null ? "." : ", counted by " + profiling.jobId() + ".")));
        Step.of(profiling.next(), view.syntax()).ifPresent(screen::next);
        return screen;
    }

    @Override
    public Screen visit(SurveyResult result) {
        SurveyText.write(result, view, screen);
        return fitted();
    }

    @Override
    public Screen visit(ColumnsResult result) {
        ColumnsText.write(result, view, screen);
        return fitted();
    }
}
