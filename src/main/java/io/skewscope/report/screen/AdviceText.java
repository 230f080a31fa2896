package io.skewscope.report.screen;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.advice.tune.Sweep;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Secrets;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.TuneResult;
import io.skewscope.model.ReducePhase;
import io.skewscope.report.findings.CauseWords;
import io.skewscope.report.findings.CountWords;
import io.skewscope.report.findings.ProofWords;
import io.skewscope.report.findings.RemedyWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.Provenance;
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

/** Writes the text reports of {@code tune} and {@code fix}. */
final class AdviceText {
    private static final int MOST_COUNTS = 11;
    private static final int MOST_DIFF_LINES = 8;

    private AdviceText() {}

    static void write(TuneResult tuning, View view, Screen screen) {
        CountAdvice advice = tuning.advice();
        int count = tuning.recommended().reducers();
        screen.code("USE", tuning.engine().countInCode(count));
        screen.code("", tuning.engine().countAsFlag(count));
        screen.item("Why", CountWords.why(tuning));
        Step.of(tuning.next(), view.syntax()).ifPresent(screen::next);
        Screen foot = new Screen(view);
        if (!advice.runnersUp(1).isEmpty()) {
            foot.paragraph("Runners-up: "
                    + advice.runnersUp(3).stream()
                            .map(one -> one.reducers() + " (" + Figures.duration(one.makespanSeconds()) + ")")
                            .collect(joining(", "))
                    + ".");
        }
        CountWords.remarks(tuning).forEach(foot::paragraph);
        foot.blank();
        new Provenance(view.syntax()).of(tuning).forEach(foot::paragraph);
        int rows = requireNonNullElse(
                view.rows(),
                Math.min(
                        MOST_COUNTS,
                        Screen.HEIGHT - screen.lines().size() - foot.lines().size() - 3));
        BarTable table = new BarTable(List.of(tuning.engine().units(), "time", "utilisation", "imbalance"), 0, "");
        List<Candidate> shown = charted(advice, rows);
        // One reducer may take a hundred times as long as the best, which would flatten the bars that matter.
        double longestBar = 4 * tuning.recommended().makespanSeconds();
        for (Candidate candidate : shown) {
            List<String> notes = new ArrayList<>(candidate.reducers() == count ? List.of("<- use") : List.of());
            advice.rules().stream()
                    .filter(rule -> rule.candidate().equals(candidate))
                    .forEach(rule -> notes.add(CountWords.name(rule)));
            if (advice.outcome().rulesOut(candidate)) {
                notes.add("over 5 GB");
            } else if (candidate.makespanSeconds() > longestBar) {
                notes.add("bar cut");
            }
            table.add(
                    List.of(
                            Figures.exact(candidate.reducers()),
                            Figures.duration(candidate.makespanSeconds()),
                            Figures.percent(candidate.utilisation()),
                            Figures.decimal(candidate.imbalance(), 2)),
                    Math.min(longestBar, candidate.makespanSeconds()),
                    String.join(", ", notes));
        }
        screen.blank();
        screen.add(table.render());
        screen.blank();
        screen.add(foot.lines());
    }

    /**
     * Picks the counts to list: the recommended one and the rules of thumb, and then repeatedly the count that is
     * furthest, by ratio, from those already picked.
     */
    private static List<Candidate> charted(CountAdvice advice, int rows) {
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
                .filter(one -> 4 * one.reducers() >= outcome.recommended().reducers() && !outcome.rulesOut(one))
                .toList();
        for (int added = shown.size(); added < Math.min(rows, near.size()); added++) {
            near.stream().max(Comparator.comparingDouble(gap)).ifPresent(one -> shown.put(one.reducers(), one));
        }
        return List.copyOf(shown.values());
    }

    static void write(FixResult fixing, View view, Screen screen) {
        AnalyzeResult before = fixing.before();
        SimulatedRemedy chosen = fixing.chosen();
        RemedyWords words = new RemedyWords(fixing, view.syntax());
        screen.headline(Headline.of(fixing));
        if (chosen != null) {
            screen.item("How", words.summary(chosen));
            Optional.ofNullable(words.requires(chosen))
                    .ifPresent(requires -> screen.item("Needs", Printable.capitalised(requires) + "."));
        }
        ProofWords.of(fixing, view.syntax()).forEach(proof -> screen.item("Proof", proof));
        Step.of(fixing.next(), view.syntax()).ifPresent(screen::next);
        before.diagnosis().causes().stream()
                .findFirst()
                .ifPresent(cause -> screen.item(
                        "Cause",
                        cause.kind() == Cause.Kind.OUT_OF_MEMORY
                                ? new CauseWords(before).of(cause).message()
                                : new CauseWords(before).of(cause).finding()));
        words.fasterIfLegal().or(words::ruledOut).ifPresent(hint -> screen.item("Note", hint));
        BarTable table = new BarTable(List.of("remedy", before.engine().units(), "time", "imbalance"), 1, "");
        table.add(
                List.of(
                        "(as it is)",
                        Figures.exact(before.phase().reducers().size()),
                        Figures.duration(fixing.secondsBefore()),
                        imbalance(before.phase())),
                fixing.secondsBefore(),
                fixing.fits(before.phase()) ? "" : "out of memory");
        for (SimulatedRemedy remedy : view.showsAll() ? fixing.remedies() : words.worthShowing()) {

            table.add(
                    List.of(
                            Labels.of(remedy.kind()),
                            Figures.exact(remedy.reducers()),
                            Phrases.makespan(remedy),
                            imbalance(remedy.after())),
                    remedy.makespanSeconds(),
                    note(remedy, fixing, words));
        }
        screen.blank();
        screen.add(table.render());
        words.noGain().filter(any -> !view.showsAll()).ifPresent(screen::paragraph);
        diff(fixing.diff(), view, screen);
        if (view.showsAll()) {
            screen.blank();
            fixing.remedies()
                    .forEach(remedy -> screen.paragraph(Labels.of(remedy.kind()) + ": " + words.description(remedy)));
        }
        screen.blank();
        new Provenance(view.syntax()).of(fixing).forEach(screen::paragraph);
    }

    private static String note(SimulatedRemedy remedy, FixResult fixing, RemedyWords words) {
        String objection = words.objection(remedy);
        if (!objection.isEmpty() || !fixing.fits(remedy.after())) {
            return objection.isEmpty() ? "out of memory" : objection;
        }
        return remedy.equals(fixing.chosen())
                ? "<- use"
                : fixing.payoff(remedy)
                        .map(payoff -> "from " + Figures.count((double) payoff.fromRecords(), "record"))
                        .orElse(remedy.keepsKeysTogether() ? "" : "splits keys");
    }

    private static void diff(List<String> lines, View view, Screen screen) {
        if (!lines.isEmpty()) {
            int shown = view.showsAll() ? lines.size() : Math.min(MOST_DIFF_LINES, lines.size());
            screen.blank();
            screen.add(lines.stream()
                    .limit(shown)
                    .map(line -> Printable.escaped(Secrets.hidden(line.replace('\t', ' '))))
                    .toList());
            if (shown < lines.size()) {
                screen.paragraph(
                        Figures.count(lines.size() - shown, "more line") + " (" + view.flag(Setting.ALL) + ")");
            }
        }
    }

    private static String imbalance(ReducePhase phase) {
        return Phrases.orDash(phase.imbalance(), known -> Figures.decimal(known, 2));
    }
}
