package io.skewscope.report.findings;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.history.run.DumpForm;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Syntax;
import java.util.stream.Stream;

/** Puts a survey's findings into words. */
public record SurveyWords(SurveyResult survey, Syntax syntax) {
    public Headline headline() {
        long skewed = survey.count(Verdict.SKEWED);
        boolean timed = survey.runs().stream().anyMatch(run -> run.lostSeconds() != null);
        return new Headline(
                "SURVEY",
                skewed > 0
                        ? Headline.Tone.BAD
                        : survey.count(Verdict.INCONCLUSIVE) > 0 ? Headline.Tone.NEUTRAL : Headline.Tone.GOOD,
                Figures.count(survey.runs().size(), "run")
                        + (timed
                                ? " lost " + Figures.duration(survey.lostSeconds()) + " in all. "
                                : ", with no times. ")
                        + Figures.exact(skewed) + (skewed == 1 ? " is" : " are") + " skewed.");
    }

    public String worst() {
        SurveyResult.Run run = survey.runs().get(0);
        return Printable.quoted(name(run), 40)
                + (run.stageName() == null ? "" : ", in " + Printable.quoted(run.stageName(), 24)) + ": "
                + findingWithKey(run, 40) + ".";
    }

    public Step next(SurveyResult.Run run) {
        return Step.of(run.next(), syntax).orElseThrow();
    }

    /** Returns the run's name, or else its id or source. The caller must escape it. */
    public static String name(SurveyResult.Run run) {
        return Stream.of(run.identity().name(), run.identity().id())
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .orElse(run.source());
    }

    /** Returns the label of the run's cause, or of its verdict if it has no cause. */
    public static String finding(SurveyResult.Run run) {
        return Labels.of(requireNonNullElse(run.cause(), run.verdict()));
    }

    /** Returns the {@link #finding}, and then the key to blame if there is one, cut to so many columns. */
    public static String findingWithKey(SurveyResult.Run run, int columns) {
        return finding(run)
                + (run.key() == null ? "" : " " + Printable.cut(run.key().quoted(), columns));
    }

    /** Returns why a source was not read, without the list of readable forms that every message would repeat. */
    public static String why(SurveyResult.Unread unread, Syntax syntax) {
        return syntax.text(unread.why()).replace(DumpForm.READ, "").strip();
    }

    public String provenance() {
        long unknown =
                survey.runs().stream().filter(run -> run.lostSeconds() == null).count();
        return "Measured. A run's lost time is that of its worst stage, less what its slots would have needed for even tasks."
                + (unknown == 0 ? "" : " It is unknown for " + Figures.count((double) unknown, "run") + ".");
    }
}
