package io.skewscope.report.chart;

import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.Engine;
import io.skewscope.report.chart.Chart.Point;
import io.skewscope.report.findings.CountWords;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Plots makespan against a logarithmic axis of reducer counts, marking the advice and the rules of thumb. */
public final class SweepChart {
    private static final int TOP = 30;
    private static final int FLOOR = 280;
    /** The time axis ends at this multiple of the recommended time, so that slow counts don't flatten the rest. */
    private static final double TALLEST = 3.5;
    /** The least distance between points, as a percentage of the width. */
    private static final double LEAST_STEP = 0.25;

    private final CountAdvice advice;
    private final Engine.Costs sizes;
    private final Chart chart = new Chart("Makespan against reducer count", "", FLOOR + 26);
    private final List<Candidate> points;
    private final double ceiling;
    private final double least;
    private final double most;

    public SweepChart(CountAdvice advice, Engine.Costs sizes) {
        this.sizes = sizes;
        this.advice = advice;
        List<Candidate> all = Stream.concat(
                        advice.outcome().candidates().stream(),
                        advice.rules().stream().map(CountAdvice.Rule::candidate))
                .distinct()
                .sorted(Comparator.comparingInt(Candidate::reducers))
                .toList();
        ceiling = Math.min(
                TALLEST * advice.outcome().recommended().makespanSeconds(),
                1.1 * all.stream().mapToDouble(Candidate::makespanSeconds).max().orElseThrow());
        points = all.stream()
                .dropWhile(candidate -> candidate.makespanSeconds() > ceiling)
                .toList();
        least = points.get(0).reducers() / 1.12;
        most = points.get(points.size() - 1).reducers() * 1.12;
    }

    public Chart draw(Engine engine) {
        Arrays.stream(Ticks.secondsUpTo(ceiling)).forEach(seconds -> chart.rule(y(seconds), Figures.duration(seconds)));
        axis();
        if (advice.floor() != null) {
            double floor = advice.floor().seconds();
            chart.line("mean", new Point(0, y(floor)), new Point(100, y(floor)));
            chart.explain("mean", "the heaviest key alone, " + Figures.duration(floor));
        }
        Candidate chosen = advice.outcome().recommended();
        Candidate last = points.get(0);
        for (Candidate point : points) {
            if (point.equals(last) || point.equals(chosen) || at(point).x() - at(last).x() >= LEAST_STEP) {
                chart.line("curve", at(last), at(point));
                chart.dot(points.size() > 60 ? "target" : "key", at(point), 3, hover(point, engine));
                last = point;
            }
        }
        rules(engine);
        chart.dot("hot ring", at(chosen), 7, hover(chosen, engine));
        chart.label(
                "note",
                new Point(at(chosen).x(), at(chosen).y() + 24),
                "Use " + Figures.exact(chosen.reducers()) + ": " + Figures.duration(chosen.makespanSeconds()));
        return chart;
    }

    /** Marks the rules of thumb. Each label has its own height, and a stem that leads to its point. */
    private void rules(Engine engine) {
        List<CountAdvice.Rule> shown = advice.rules().stream()
                .filter(rule -> rule.candidate().reducers() > least)
                .toList();
        for (int at = 0; at < shown.size(); at++) {
            Candidate candidate = shown.get(at).candidate();
            Point label = new Point(at(candidate).x(), 12 + 17 * at);
            chart.line("stem", new Point(label.x(), label.y() + 4), at(candidate));
            chart.dot(
                    "hollow",
                    at(candidate),
                    4.5,
                    CountWords.name(shown.get(at), sizes) + ". " + hover(candidate, engine));
            chart.explain("hollow", "a rule of thumb");
        }
        for (int at = 0; at < shown.size(); at++) {
            Candidate candidate = shown.get(at).candidate();
            chart.label(
                    "tick halo",
                    new Point(at(candidate).x(), 12 + 17 * at),
                    CountWords.name(shown.get(at), sizes) + ": " + Figures.exact(candidate.reducers()));
        }
    }

    private void axis() {
        chart.line("axis", new Point(0, FLOOR), new Point(100, FLOOR));
        double lastX = -100;
        for (long power = 1; power <= most; power *= 10) {
            for (long count : new long[] {power, 2 * power, 5 * power}) {
                double x = x((double) count);
                if (x >= 0 && x <= 100 && x - lastX >= 12) {
                    chart.line("axis", new Point(x, FLOOR), new Point(x, FLOOR + 4));
                    chart.text("tick middle", new Point(x, FLOOR + 18), 0, Figures.exact(count));
                    lastX = x;
                }
            }
        }
    }

    private static String hover(Candidate candidate, Engine engine) {
        return Figures.count(candidate.reducers(), engine.unit()) + ": "
                + Figures.decimal(candidate.makespanSeconds(), 1) + " s, utilisation "
                + Figures.percent(candidate.utilisation());
    }

    private Point at(Candidate candidate) {
        return new Point(x(candidate.reducers()), y(Math.min(ceiling, candidate.makespanSeconds())));
    }

    private double x(double count) {
        return 100 * Math.log(count / least) / Math.log(most / least);
    }

    private double y(double seconds) {
        return FLOOR - (FLOOR - TOP) * seconds / ceiling;
    }
}
