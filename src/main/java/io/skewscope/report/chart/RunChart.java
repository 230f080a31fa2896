package io.skewscope.report.chart;

import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageRanking;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.report.words.Phrases;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Draws all stages of a real run on its timeline, each with the time that it lost at its end. */
public final class RunChart {
    /** Further stages share one row, since they lost the least. */
    private static final int MOST_NAMED = 12;

    private static final int MOST_DRAWN = 1000;
    private static final int ROW = 34;
    private static final int BAR = 12;
    private static final int AXIS = 24;

    private final StageRanking ranking;
    private final double runSeconds;
    private final Chart chart;

    private RunChart(StageRanking ranking, double runSeconds, int rows) {
        this.ranking = ranking;
        this.runSeconds = runSeconds;
        chart = new Chart("Every stage on the run's timeline", "", rows * ROW + AXIS);
    }

    /** Returns the section, or empty unless at least two stages have known times. */
    public static Optional<Figure> figure(ReportedStage reported) {
        List<StageSummary> timed = reported.ranking().worstFirst().stream()
                .filter(stage -> stage.span().isPresent())
                .toList();
        if (timed.size() < 2) {
            return Optional.empty();
        }
        List<StageSummary> named = timed.stream()
                .limit(MOST_NAMED)
                .sorted(Comparator.comparingDouble(stage -> span(stage).start()))
                .toList();
        double runSeconds =
                timed.stream().mapToDouble(stage -> span(stage).finish()).max().orElseThrow();
        RunChart stages = new RunChart(reported.ranking(), runSeconds, Math.min(timed.size(), MOST_NAMED + 1));
        stages.axis();
        for (int row = 0; row < named.size(); row++) {
            stages.name(row, stages.title(named.get(row)));
            stages.bar(row, named.get(row));
        }
        if (timed.size() > MOST_NAMED) {
            stages.name(MOST_NAMED, Figures.count(timed.size() - MOST_NAMED, "other stage"));
            timed.stream().limit(MOST_DRAWN).skip(MOST_NAMED).forEach(stage -> stages.bar(MOST_NAMED, stage));
        }
        StageSummary worst = timed.contains(reported.summary()) ? reported.summary() : timed.get(0);
        return Optional.of(Figure.of(
                "Stage " + worst.id() + ", " + Printable.cut(Printable.escaped(worst.name()), 40) + ", lost "
                        + Figures.duration(Math.max(0, worst.loss().weight())) + " of the run's "
                        + Figures.duration(runSeconds),
                "Each bar runs from a stage's first task to its last. The marked part is what it would have saved with its work spread evenly over the slots.",
                stages.chart));
    }

    private static StageSummary.Span span(StageSummary stage) {
        return stage.span().orElseThrow();
    }

    private String title(StageSummary stage) {
        return stage.id() + " " + Phrases.stage(stage, ranking, 40);
    }

    private void axis() {
        for (double seconds : Ticks.secondsUpTo(runSeconds)) {
            chart.line("grid", new Chart.Point(x(seconds), 0), new Chart.Point(x(seconds), chart.height - AXIS));
            chart.text(
                    x(seconds) > 95 ? "tick end" : "tick middle",
                    new Chart.Point(x(seconds), chart.height - 8),
                    0,
                    Figures.duration(seconds));
        }
    }

    private void name(int row, String name) {
        chart.text("tick start", new Chart.Point(0, row * ROW + ROW - BAR - 8), 2, name);
    }

    private void bar(int row, StageSummary stage) {
        StageSummary.Span span = span(stage);
        double lost = stage.loss().weight();
        double bottom = row * ROW + ROW - 4;
        String hover = title(stage) + ": " + Figures.duration(span.finish() - span.start()) + ", of which "
                + Figures.duration(lost) + " lost";
        boolean failed = ranking.standing(stage) == StageRanking.Standing.FAILED;
        chart.box(
                failed ? "failed" : "bar",
                new Chart.Box(x(span.start()), x(span.finish()), bottom - BAR, bottom),
                hover);
        chart.explain(failed ? "failed" : "bar", failed ? "Failed" : "Running");
        // Tasks that read alike still differ by their warm-up, which is no loss that the report speaks of.
        if (lost > 0 && (ranking.standing(stage) == StageRanking.Standing.SKEWED || ranking.holdsUpTheRun(stage))) {
            chart.box("hot", new Chart.Box(x(span.finish() - lost), x(span.finish()), bottom - BAR, bottom), hover);
            chart.explain("hot", "Time lost");
        }
    }

    private double x(double seconds) {
        return 100 * seconds / runSeconds;
    }
}
