package io.skewscope.report.html;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.SurveyResult;
import io.skewscope.report.findings.SurveyWords;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Builds the HTML page of {@code survey}. */
final class SurveyPage {
    private static final int BARS = 12;
    private static final int USUAL_ROWS = 200;
    private static final int BAR_ROW = 42;

    private record Bar(String label, double lost, double rest, String hover) {}

    private SurveyPage() {}

    static Page of(SurveyResult survey, View view) {
        SurveyWords words = new SurveyWords(survey, view.syntax());
        int rows = requireNonNullElse(view.rows(), USUAL_ROWS);
        List<SurveyResult.Run> timed =
                survey.runs().stream().filter(run -> run.lostSeconds() != null).toList();
        List<Page.Section> sections = new ArrayList<>(List.of(new Page.Section(
                "Where the time went",
                "Each run's worst stage, on one scale.",
                List.of(chart(
                        "The time that each run lost",
                        timed.stream().limit(BARS).map(SurveyPage::bar).toList())),
                List.of(new Page.Listing(
                        "The command for each run",
                        survey.runs().stream()
                                .limit(rows)
                                .map(run -> words.next(run).text())
                                .collect(joining("\n")),
                        false)),
                List.of(runs(survey, rows)))));
        sections.add(Page.Section.of(
                "By cause",
                "The time lost in all runs with that first cause.",
                chart("The time lost to each cause", byCause(timed))));
        if (!survey.recurring().isEmpty()) {
            sections.add(tableOnly(
                    "Jobs that recur",
                    "Fixing one of these saves its time at every run.",
                    new Page.Grid(
                            Figures.count(survey.recurring().size(), "job"),
                            List.of("job", "runs", "lost"),
                            survey.recurring().stream()
                                    .limit(rows)
                                    .map(job -> List.of(
                                            shown(job.jobName()),
                                            Figures.exact(job.runs()),
                                            Phrases.orDash(job.lostSeconds(), Figures::duration)))
                                    .toList())));
        }
        if (!survey.unread().isEmpty()) {
            sections.add(new Page.Section(
                    "Not read",
                    "",
                    List.of(),
                    List.of(new Page.Listing(
                            Figures.count(survey.unread().size(), "source"),
                            survey.unread().stream()
                                    .limit(rows)
                                    .map(words::why)
                                    .map(Printable::escaped)
                                    .collect(joining("\n")),
                            false)),
                    List.of()));
        }
        return Page.of(
                words.headline(),
                List.of(
                        new Page.Lead("Worst", words.worst(), false),
                        Page.Lead.of(words.next(survey.runs().get(0)))),
                List.of(
                        new Page.Stat(timed.isEmpty() ? "-" : Figures.duration(survey.lostSeconds()), "lost"),
                                new Page.Stat(Figures.exact(survey.runs().size()), "runs"),
                        new Page.Stat(Figures.exact(survey.count(Verdict.SKEWED)), "skewed"),
                                new Page.Stat(Figures.exact(survey.count(Verdict.INCONCLUSIVE)), "inconclusive")),
                view.syntax().warnings(survey),
                sections,
                List.of(words.provenance()));
    }

    private static Page.Section tableOnly(String heading, String caption, Page.Grid grid) {
        return new Page.Section(heading, caption, List.of(), List.of(), List.of(grid));
    }

    private static String shown(String name) {
        return Printable.cut(Printable.escaped(name), 24);
    }

    private static Bar bar(SurveyResult.Run run) {
        double lost = requireNonNull(run.lostSeconds());
        return new Bar(
                shown(SurveyWords.name(run)) + ": " + Figures.duration(lost) + ", "
                        + SurveyWords.findingWithKey(run, 40),
                lost,
                requireNonNull(run.makespanSeconds()) - lost,
                Printable.escaped(requireNonNullElse(run.identity().id(), run.source())));
    }

    private static List<Bar> byCause(List<SurveyResult.Run> timed) {
        return timed.stream()
                .collect(Collectors.groupingBy(
                        SurveyWords::finding,
                        TreeMap::new,
                        Collectors.summarizingDouble(run -> requireNonNull(run.lostSeconds()))))
                .entrySet()
                .stream()
                .map(cause -> new Bar(
                        cause.getKey() + ": "
                                + Figures.duration(cause.getValue().getSum()) + " in "
                                + Figures.count((double) cause.getValue().getCount(), "run"),
                        cause.getValue().getSum(),
                        0,
                        cause.getKey()))
                .sorted(Comparator.comparingDouble(Bar::lost).reversed())
                .toList();
    }

    /** Draws the bars with the lost time on the left, so that it lines up from row to row. */
    private static Chart chart(String description, List<Bar> bars) {
        Chart chart = new Chart(description, "", bars.size() * BAR_ROW);
        double longest = Math.max(
                1e-3,
                bars.stream().mapToDouble(bar -> bar.lost + bar.rest).max().orElse(0));
        for (int row = 0; row < bars.size(); row++) {
            Bar bar = bars.get(row);
            double top = (double) row * BAR_ROW;
            double middle = 100 * bar.lost / longest;
            chart.text((row == 0 ? "note" : "plain") + " start", new Chart.Point(0, top + 13), 0, bar.label);
            chart.box(
                    "hot",
                    new Chart.Box(0, middle, top + 19, top + 35),
                    bar.hover + ": " + Figures.decimal(bar.lost, 1) + " s lost");
            if (bar.rest > 0) {
                chart.box(
                        "bar",
                        new Chart.Box(middle, middle + 100 * bar.rest / longest, top + 19, top + 35),
                        bar.hover + ": " + Figures.decimal(bar.rest, 1) + " s if even");
                chart.explain("hot", "Lost");
                chart.explain("bar", "With even tasks");
            }
        }
        return chart;
    }

    private static Page.Grid runs(SurveyResult survey, int rows) {
        return new Page.Grid(
                survey.runs().size() > rows ? "The first " + rows + " runs" : "The runs",
                List.of("run", "engine", "cause", "imbalance", "lost"),
                survey.runs().stream()
                        .limit(rows)
                        .map(run -> List.of(
                                shown(SurveyWords.name(run)),
                                Phrases.orDash(run.engine(), engine -> engine),
                                SurveyWords.findingWithKey(run, 40),
                                Phrases.orDash(run.imbalance(), Figures::ratio),
                                Phrases.orDash(run.lostSeconds(), Figures::duration)))
                        .toList());
    }
}
