package io.skewscope.report.html;

import static java.util.Objects.requireNonNull;

import io.skewscope.advice.diagnose.KeyFindings;
import io.skewscope.advice.remedy.SimulatedRemedy;
import io.skewscope.advice.tune.Candidate;
import io.skewscope.advice.tune.CountAdvice;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.LineDiff;
import io.skewscope.base.text.Secrets;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.command.result.FixResult;
import io.skewscope.command.result.TuneResult;
import io.skewscope.engine.Engine;
import io.skewscope.report.findings.CauseWords;
import io.skewscope.report.findings.CountWords;
import io.skewscope.report.findings.ProofWords;
import io.skewscope.report.findings.RemedyWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.html.Chart.Box;
import io.skewscope.report.html.Chart.Point;
import io.skewscope.report.html.Page.Grid;
import io.skewscope.report.html.Page.Lead;
import io.skewscope.report.html.Page.Listing;
import io.skewscope.report.html.Page.Section;
import io.skewscope.report.html.Page.Stat;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the HTML pages of {@code tune} and {@code fix}. */
final class AdvicePage {
    private static final int COUNTS_LISTED = 50;
    private static final int BAR_ROW = 42;
    private static final int SMALL_CHART = 130;
    private static final int LONGEST_LISTING = 50_000;

    private AdvicePage() {}

    static Page of(TuneResult tuning, Syntax syntax) {
        CountAdvice advice = tuning.advice();
        Candidate chosen = tuning.recommended();
        Engine engine = tuning.engine();
        List<Lead> leads = new ArrayList<>(List.of(
                new Lead("Paste", engine.countInCode(chosen.reducers()), true),
                new Lead("Or", engine.countAsFlag(chosen.reducers()), true),
                new Lead("Why", CountWords.why(tuning), false)));
        Step.of(tuning.next(), syntax).map(Lead::of).ifPresent(leads::add);
        CountWords.remarks(tuning).forEach(remark -> leads.add(new Lead("Note", remark, false)));
        List<String> header = List.of("", engine.units(), "seconds", "utilisation", "imbalance");
        Grid rules = new Grid(
                "Beside the rules of thumb",
                header,
                Stream.concat(
                                Stream.of(row("recommended", chosen)),
                                advice.rules().stream().map(rule -> row(CountWords.name(rule), rule.candidate())))
                        .toList());
        Grid others = new Grid(
                "The runners-up",
                header,
                advice.runnersUp(COUNTS_LISTED).stream()
                        .map(candidate -> row("", candidate))
                        .toList());
        Section sweep = Section.of(
                "How long each count takes",
                "Simulated time of the " + engine.phase() + " against the number of " + engine.units()
                        + ", on a logarithmic axis. The slowest counts are off the chart.",
                new SweepChart(advice).draw(engine),
                rules,
                others);
        List<Stat> stats = List.of(
                new Stat(Figures.exact(chosen.reducers()), engine.units()),
                new Stat(Figures.duration(chosen.makespanSeconds()), engine.phase()),
                new Stat(Figures.percent(chosen.utilisation()), "utilisation"),
                new Stat(Figures.ratio(chosen.imbalance()), "imbalance"));
        Headline headline = new Headline(
                "ADVICE",
                advice.floor() == null ? Headline.Tone.GOOD : Headline.Tone.NEUTRAL,
                "Run " + Figures.count(chosen.reducers(), engine.unit()) + ".");
        return Page.of(
                headline, leads, stats, syntax.warnings(tuning), List.of(sweep), new Provenance(syntax).of(tuning));
    }

    private static List<String> row(String name, Candidate candidate) {
        return List.of(
                name,
                Figures.exact(candidate.reducers()),
                Figures.decimal(candidate.makespanSeconds(), 1),
                Figures.percent(candidate.utilisation()),
                Figures.decimal(candidate.imbalance(), 2));
    }

    static Page of(FixResult fixing, Syntax syntax) {
        RemedyWords words = new RemedyWords(fixing, syntax);
        AnalyzeResult before = fixing.before();
        SimulatedRemedy chosen = fixing.chosen();
        List<Lead> leads = new ArrayList<>();
        before.diagnosis().causes().stream()
                .findFirst()
                .ifPresent(cause -> leads.add(
                        new Lead("Cause", new CauseWords(before).of(cause).message(), false)));
        Optional.ofNullable(chosen).ifPresent(remedy -> leads.add(new Lead("How", words.description(remedy), false)));
        ProofWords.of(fixing, syntax).forEach(proof -> leads.add(new Lead("Proof", proof, false)));
        Step.of(fixing.next(), syntax).map(Lead::of).ifPresent(leads::add);
        words.fasterIfLegal().or(words::ruledOut).ifPresent(hint -> leads.add(new Lead("Note", hint, false)));
        Grid figures = new Grid(
                "The figures",
                List.of("remedy", before.engine().units(), "seconds", "imbalance", "safety"),
                fixing.remedies().stream()
                        .map(remedy -> List.of(
                                Labels.of(remedy.kind()),
                                Figures.exact(remedy.reducers()),
                                Figures.decimal(remedy.makespanSeconds(), 1),
                                Phrases.orDash(remedy.after().imbalance(), ratio -> Figures.decimal(ratio, 2)),
                                Labels.of(fixing.safety(remedy).level())
                                        + (words.objection(remedy).isEmpty() ? "" : ": " + words.objection(remedy))))
                        .toList());
        List<Section> sections = new ArrayList<>(List.of(Section.of(
                "Before and after",
                "Simulated time under each remedy, on one scale. "
                        + words.noGain().orElse(""),
                comparison(fixing, syntax),
                figures)));
        List<SimulatedRemedy> legal =
                words.worthShowing().stream().filter(fixing::offersCode).toList();
        double scale = Stream.concat(Stream.of(before.phase()), legal.stream().map(SimulatedRemedy::after))
                .mapToDouble(LoadChart::heaviest)
                .max()
                .orElseThrow();
        legal.forEach(remedy -> sections.add(remedy(remedy, fixing, scale, syntax)));
        return Page.of(
                Headline.of(fixing),
                leads,
                List.of(),
                syntax.warnings(fixing),
                sections,
                new Provenance(syntax).of(fixing));
    }

    private static Chart comparison(FixResult fixing, Syntax syntax) {
        List<SimulatedRemedy> shown = new RemedyWords(fixing, syntax).worthShowing();
        Chart chart = new Chart("Makespan before and under each remedy", "", (shown.size() + 1) * BAR_ROW);
        double longest = Math.max(
                fixing.secondsBefore(),
                shown.stream()
                        .mapToDouble(SimulatedRemedy::makespanSeconds)
                        .max()
                        .orElse(0));
        chart.text("note start", new Point(0, 13), 0, "As it is: " + Figures.duration(fixing.secondsBefore()));
        chart.box(
                "hot",
                new Box(0, 100 * fixing.secondsBefore() / longest, 19, 35),
                Figures.decimal(fixing.secondsBefore(), 1) + " s");
        int top = 0;
        for (SimulatedRemedy remedy : shown) {
            top += BAR_ROW;
            String illegal = new RemedyWords(fixing, syntax).objection(remedy);
            double end = 100 * remedy.makespanSeconds() / longest;
            String style = !illegal.isEmpty() ? "unknown" : remedy.equals(fixing.chosen()) ? "key" : "bar";
            chart.text(
                    (remedy.equals(fixing.chosen()) ? "note" : "plain") + " start",
                    new Point(0, top + 13),
                    0,
                    Labels.of(remedy.kind()) + ": " + Phrases.makespan(remedy)
                            + (illegal.isEmpty() ? "" : ", " + illegal));
            chart.box(
                    style,
                    new Box(0, Math.max(0.3, end), top + 19, top + 35),
                    Figures.decimal(remedy.makespanSeconds(), 1) + " s"
                            + (remedy.price().secondStageSeconds() > 0
                                    ? ", of which the second stage takes "
                                            + Figures.decimal(remedy.price().secondStageSeconds(), 1) + " s"
                                    : remedy.price().mapSideSeconds() > 0
                                            ? ", of which the maps take "
                                                    + Figures.decimal(
                                                            remedy.price().mapSideSeconds(), 1) + " s"
                                            : ""));
            chart.explain(style, !illegal.isEmpty() ? "ruled out" : style.equals("key") ? "recommended" : "legal");
        }
        return chart;
    }

    private static Section remedy(SimulatedRemedy remedy, FixResult fixing, double scale, Syntax syntax) {
        AnalyzeResult before = fixing.before();
        Engine engine = before.engine();
        List<Chart> pair = remedy.reducers() == 0
                ? List.of()
                : List.of(
                        new LoadChart(before.phase(), engine, scale, new Chart("Loads before", "Before", SMALL_CHART))
                                .draw(KeyFindings.NONE),
                        new LoadChart(remedy.after(), engine, scale, new Chart("Loads after", "After", SMALL_CHART))
                                .draw(KeyFindings.NONE));
        List<Listing> listings = new RemedyWords(fixing, syntax)
                .code(remedy).stream()
                        .map(file -> {
                            // A user's own file may hold a password, so only its changed lines are shown.
                            String text = fixing.stage()
                                    .spec()
                                    .remedyCode()
                                    .original()
                                    .map(own -> Secrets.hidden(
                                            String.join("\n", LineDiff.of(own, requireNonNull(file.text())))))
                                    .orElse(file.text());
                            return new Listing(
                                    file.name(),
                                    text == null || text.length() > LONGEST_LISTING
                                            ? "Write this file with " + syntax.flag(Setting.EMIT) + " DIR "
                                                    + syntax.flag(Setting.REMEDY) + " " + Labels.of(remedy.kind()) + "."
                                            : text,
                                    !file.name().endsWith(".java") && text != null);
                        })
                        .toList();
        return new Section(
                "With " + Labels.of(remedy.kind()) + ": " + Phrases.makespan(remedy),
                new RemedyWords(fixing, syntax).description(remedy),
                pair,
                listings,
                List.of());
    }
}
