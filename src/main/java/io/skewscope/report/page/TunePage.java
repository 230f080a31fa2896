package io.skewscope.report.page;

import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.advice.tune.Sweep;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.TuneResult;
import io.skewscope.engine.Engine;
import io.skewscope.report.chart.Figure;
import io.skewscope.report.chart.SweepChart;
import io.skewscope.report.findings.CountWords;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.Subject;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The page of {@code tune}. */
final class TunePage {
    private static final int COUNTS_ON_A_SCREEN = 11;
    private static final int COUNTS_ON_A_PAGE = 50;

    private TunePage() {}

    static Page of(TuneResult tuning, View view) {
        CountAdvice advice = tuning.advice();
        Candidate chosen = tuning.recommended();
        Engine engine = tuning.engine();
        Page page = new Page(new Headline(
                "ADVICE",
                advice.floor() == null ? Headline.Tone.GOOD : Headline.Tone.NEUTRAL,
                "Run " + Figures.count(chosen.reducers(), engine.unit()) + "."));
        page.subject = Subject.of(tuning.assumptions());
        page.answer.add(tuning.setting().code());
        Optional.ofNullable(tuning.setting().flag()).ifPresent(page.answer::add);
        page.say("Why", CountWords.why(tuning));
        Optional.ofNullable(tuning.pricing().slotsFrom())
                .ifPresent(sum -> page.say("Slots", view.syntax().text(sum)));
        page.next(tuning.next(), view);
        page.stat(Figures.exact(chosen.reducers()), engine.units());
        page.stat(Figures.duration(chosen.makespanSeconds()), engine.phase());
        page.stat(Figures.percent(chosen.utilisation()), "utilisation");
        page.stat(Figures.ratio(chosen.imbalance()), "imbalance");
        page.figures = () -> List.of(Figure.of(
                "How long each count takes",
                "Simulated time of the " + engine.phase() + " against the number of " + engine.units()
                        + ", on a logarithmic axis. The slowest counts are off the chart.",
                new SweepChart(advice, tuning.pricing().sizes()).draw(engine)));
        page.mainTable = lines ->
                counts(tuning, view.isWeb() ? COUNTS_ON_A_PAGE : view.rowsOr(Math.min(COUNTS_ON_A_SCREEN, lines - 1)));
        Table notes = Table.ofLines("Notes");

        CountWords.remarks(tuning).forEach(notes::say);
        page.tables.add(notes);
        page.provenance.addAll(new Provenance(view.syntax()).of(tuning));
        return page;
    }

    private static Table counts(TuneResult tuning, int rows) {
        CountAdvice advice = tuning.advice();
        Table table = new Table(
                        "Beside the rules of thumb",
                        List.of(tuning.engine().units(), "time", "utilisation", "imbalance"),
                        0,
                        "")
                .withBarAfter("time");
        // One reducer may take a hundred times as long as the best, which would flatten the bars that matter.
        double longestBar = 4 * tuning.recommended().makespanSeconds();
        for (Candidate candidate : listed(advice, rows)) {
            List<String> notes = new ArrayList<>(
                    candidate.reducers() == tuning.recommended().reducers() ? List.of("<- use") : List.of());
            advice.rules().stream()
                    .filter(rule -> rule.candidate().equals(candidate))
                    .forEach(rule ->
                            notes.add(CountWords.name(rule, tuning.pricing().sizes())));
            if (advice.outcome().isTooLarge(candidate)) {
                notes.add("too large");
            } else if (advice.outcome().isTooShort(candidate)) {
                notes.add("too short");
            }
            table.add(
                    List.of(
                            Figures.exact(candidate.reducers()),
                            Figures.duration(candidate.makespanSeconds()),
                            Figures.percent(candidate.utilisation()),
                            Figures.decimal(candidate.imbalance(), 2)),
                    candidate.makespanSeconds() > longestBar ? Table.OFF_THE_SCALE : candidate.makespanSeconds(),
                    String.join(", ", notes));
        }
        return table;
    }

    /**
     * Picks the counts to list: the recommended one and the rules of thumb, and then repeatedly the count that is
     * furthest, by ratio, from those already picked.
     */
    private static List<Candidate> listed(CountAdvice advice, int rows) {
        Sweep.Outcome outcome = advice.outcome();
        NavigableMap<Integer, Candidate> shown = new TreeMap<>();
        Stream.concat(Stream.of(outcome.recommended()), advice.rules().stream().map(CountAdvice.Rule::candidate))
                .forEach(one -> shown.put(one.reducers(), one));
        if (rows >= outcome.candidates().size()) {
            outcome.candidates().forEach(one -> shown.put(one.reducers(), one));
        }
        ToDoubleFunction<Candidate> gap =
                one -> Stream.of(shown.floorKey(one.reducers()), shown.ceilingKey(one.reducers()))
                        .filter(Objects::nonNull)
                        .mapToDouble(near -> Math.abs(Math.log(one.reducers() / (double) near)))
                        .min()
                        .orElseThrow();
        List<Candidate> near = outcome.candidates().stream()
                .filter(one -> 4 * one.reducers() >= outcome.recommended().reducers()
                        && !outcome.isTooLarge(one)
                        && one.reducers() <= 4L * outcome.mostCount())
                .toList();
        for (int added = shown.size(); added < Math.min(rows, near.size()); added++) {
            near.stream().max(Comparator.comparingDouble(gap)).ifPresent(one -> shown.put(one.reducers(), one));
        }
        return List.copyOf(shown.values());
    }
}
