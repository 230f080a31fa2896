package io.skewscope.report.screen;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.report.findings.SurveyWords;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.View;
import java.util.List;

/** Writes the text report of {@code survey}. */
final class SurveyText {
    private static final int USUAL_RUNS = 8;
    private static final int USUAL_OTHERS = 2;
    private static final int NAME_WIDTH = 26;

    private SurveyText() {}

    static void write(SurveyResult survey, View view, Screen screen) {
        SurveyWords words = new SurveyWords(survey, view.syntax());
        screen.headline(words.headline());
        screen.item("Worst", words.worst());
        screen.next(words.next(survey.runs().get(0)));
        int rows = requireNonNullElse(view.rows(), USUAL_RUNS);
        BarTable table = new BarTable(List.of("run", "engine", "cause", "imbalance", "lost"), 3, "");
        survey.runs().stream()
                .limit(rows)
                .forEach(run -> table.add(
                        List.of(
                                Printable.cut(Printable.escaped(SurveyWords.name(run)), NAME_WIDTH),
                                Phrases.orDash(run.engine(), engine -> engine),
                                SurveyWords.findingWithKey(run, 14),
                                Phrases.orDash(run.imbalance(), Figures::ratio),
                                Phrases.orDash(run.lostSeconds(), Figures::duration)),
                        requireNonNullElse(run.lostSeconds(), 0.0),
                        ""));
        screen.blank();
        screen.add(table.render());
        if (survey.runs().size() > rows) {
            screen.paragraph(Figures.exact(survey.runs().size() - rows) + " more (" + view.flag(Setting.ALL) + ")");
        }
        screen.blank();
        if (view.rows() != null) {
            survey.runs().stream()
                    .limit(rows)
                    .forEach(run -> screen.code("", words.next(run).text()));
            screen.blank();
        }
        int others = requireNonNullElse(view.rows(), USUAL_OTHERS);
        survey.recurring().stream()
                .limit(others)
                .forEach(job -> screen.item(
                        "Recurs",
                        Printable.quoted(job.jobName(), 40) + " ran " + job.runs() + " times"
                                + (job.lostSeconds() == null
                                        ? "."
                                        : ", and lost " + Figures.duration(job.lostSeconds()) + ".")));
        if (view.showsAll()) {
            survey.unread().forEach(unread -> screen.item("Unread", Printable.escaped(words.why(unread))));
        } else if (!survey.unread().isEmpty()) {
            screen.item(
                    "Unread",
                    Figures.count(survey.unread().size(), "source") + ", such as "
                            + Printable.cut(
                                    Printable.escaped(survey.unread().get(0).source()), 60) + " ("
                            + view.flag(Setting.ALL) + ").");
        }
        screen.paragraph(words.provenance());
    }
}
