package io.skewscope.report.html;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.engine.Engine;
import io.skewscope.key.KeyLabel;
import io.skewscope.model.ReducePhase;
import io.skewscope.model.load.TaskMetrics;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Attempt;
import io.skewscope.model.time.TimeBasis;
import io.skewscope.model.time.Timing;
import io.skewscope.report.findings.CauseWords;
import io.skewscope.report.findings.RemarkWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.html.Page.Grid;
import io.skewscope.report.html.Page.Lead;
import io.skewscope.report.html.Page.Section;
import io.skewscope.report.html.Page.Stat;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the HTML page of {@code analyze} and {@code counters}. */
final class AnalysisPage {
    /** This limit on a table's rows keeps the page small. CSV and JSON have every partition. */
    private static final int MOST_ROWS = 200;

    private AnalysisPage() {}

    static Page of(AnalyzeResult analysis, View view) {
        List<Lead> leads = new ArrayList<>();
        List<Cause> causes = analysis.diagnosis().causes();
        CauseWords words = new CauseWords(analysis);
        causes.stream()
                .findFirst()
                .ifPresent(cause -> leads.add(new Lead("Cause", words.of(cause).message(), false)));
        Step.of(analysis.next(), view.syntax()).map(Lead::of).ifPresent(leads::add);
        causes.stream()
                .skip(1)
                .forEach(cause -> leads.add(new Lead("Also", words.of(cause).finding(), false)));
        RemarkWords.of(analysis, view.syntax()).forEach(remark -> leads.add(new Lead("Note", remark, false)));
        List<Section> sections = new ArrayList<>();
        ReducePhase phase = analysis.phase();
        Timing timing = phase.timing();
        if (LoadChart.heaviest(phase) > 0) {
            sections.add(loads(analysis));
        }
        if (timing != null && timing.makespanSeconds() > 0) {
            Double utilisation = timing.utilisation();
            sections.add(Section.of(
                    utilisation == null
                            ? "When each task ran"
                            : "The slots do useful work " + Figures.percent(utilisation) + " of the time",
                    TimelineChart.caption(timing)
                            + (phase.basis() == TimeBasis.MEASURED ? " Times are measured." : " Times are simulated."),
                    TimelineChart.draw(phase, timing, analysis.engine())));
        }
        CostChart.section(analysis).ifPresent(sections::add);
        Optional.ofNullable(analysis.stage()).flatMap(StagesChart::section).ifPresent(sections::add);
        List<Grid> grids = Stream.of(partitions(analysis, view), keys(analysis), stages(analysis))
                .filter(grid -> !grid.rows().isEmpty())
                .toList();
        if (!grids.isEmpty()) {
            sections.add(new Section("The figures", "", List.of(), List.of(), grids));
        }
        return Page.of(
                Headline.of(analysis),
                leads,
                stats(analysis),
                view.syntax().warnings(analysis),
                sections,
                new Provenance(view.syntax()).of(analysis));
    }

    static Section loads(AnalyzeResult analysis) {
        ReducePhase phase = analysis.phase();
        Engine engine = analysis.engine();
        String heading = phase.spread()
                .filter(spread -> spread.count() > 1)
                .map(spread -> spread.isHeavy(spread.heaviest())
                        ? engine.named(spread.heaviest()) + " gets " + Figures.ratio(spread.imbalance())
                                + " the mean load"
                        : "No " + engine.unit() + " gets more than " + Figures.ratio(spread.imbalance())
                                + " the mean load")
                .orElse("The load");
        return Section.of(
                heading,
                LoadChart.caption(phase, engine),
                new LoadChart(
                                phase,
                                engine,
                                LoadChart.heaviest(phase),
                                new Chart("Load for each " + engine.unit(), "", 270))
                        .draw(analysis.keys()));
    }

    private static List<Stat> stats(AnalyzeResult analysis) {
        Optional<Timing> timing = Optional.ofNullable(analysis.phase().timing());
        String assumed = analysis.phase().basis() == TimeBasis.ASSUMED ? ", at an assumed rate" : "";
        return Stream.of(
                        Optional.ofNullable(analysis.imbalance())
                                .map(ratio -> new Stat(Figures.ratio(ratio), "imbalance")),
                        timing.map(known -> new Stat(
                                Figures.duration(known.makespanSeconds()),
                                analysis.engine().phase() + assumed)),
                        timing.map(Timing::balancedSeconds)
                                .map(seconds -> new Stat(Figures.duration(seconds), "if balanced")),
                        Optional.ofNullable(analysis.totalRecords())
                                .map(records -> new Stat(Figures.count((double) records), "records")))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Grid partitions(AnalyzeResult analysis, View view) {
        int most = Math.min(10 * MOST_ROWS, Math.max(MOST_ROWS, requireNonNullElse(view.rows(), 0)));
        ReducePhase phase = analysis.phase();
        boolean all = phase.reducers().size() <= most;
        boolean real = analysis.measured() != null;
        List<KeyLabel> points = analysis.keys().splitPoints();
        List<String> header = new ArrayList<>(List.of(analysis.engine().unit(), "records", "keys", "bytes", "seconds"));
        header.addAll(
                real
                        ? List.of("start", "finish", "spilled", "host")
                        : List.of(points.isEmpty() ? "top key" : "key range"));
        boolean joins = phase.all(TaskMetrics::outputRows).isPresent();
        header.addAll(2, joins ? List.of("output rows") : List.of());
        List<List<String>> rows = (all ? phase.reducers() : phase.heaviest(most))
                .stream()
                        .map(reducer -> {
                            TaskMetrics counters = reducer.counters();
                            Attempt run = reducer.run();
                            List<String> row = new ArrayList<>(List.of(
                                    Integer.toString(reducer.partition()),
                                    Phrases.orDash(counters.records(), Figures::exact),
                                    Phrases.orDash(counters.keys(), Figures::exact),
                                    Phrases.orDash(counters.bytes(), Figures::exact),
                                    Phrases.orDash(run, known -> Figures.decimal(known.seconds(), 2))));
                            row.addAll(
                                    real
                                            ? List.of(
                                                    Phrases.orDash(run, known -> Figures.decimal(known.start(), 2)),
                                                    Phrases.orDash(run, known -> Figures.decimal(known.finish(), 2)),
                                                    Phrases.orDash(counters.spilledRecords(), Figures::exact),
                                                    Phrases.orDash(run == null ? null : run.host(), Printable::escaped))
                                            : List.of(
                                                    points.isEmpty()
                                                            ? analysis.keys()
                                                                    .heaviestOn()
                                                                    .apply(reducer.partition())
                                                                    .map(key -> key.label()
                                                                            .quoted())
                                                                    .orElse("-")
                                                            : Phrases.range(points, reducer.partition(), 24)));
                            row.addAll(
                                    2,
                                    joins ? List.of(Phrases.orDash(counters.outputRows(), Figures::exact)) : List.of());
                            return List.copyOf(row);
                        })
                        .toList();
        return new Grid(
                all
                        ? "Every " + analysis.engine().unit()
                        : "The " + most + " heaviest " + analysis.engine().units() + " (" + view.flag(Setting.FORMAT)
                                + " csv lists all)",
                header,
                rows);
    }

    private static Grid keys(AnalyzeResult analysis) {
        return new Grid(
                "The heaviest keys",
                List.of("key", "records", "bytes", analysis.engine().unit()),
                analysis.keys().heaviest().stream()
                        .limit(MOST_ROWS)
                        .map(key -> List.of(
                                key.label().quoted(60),
                                Figures.exact(key.records()),
                                Phrases.orDash(key.bytes(), Figures::exact),
                                Phrases.orDash(key.partition(), Object::toString)))
                        .toList());
    }

    private static Grid stages(AnalyzeResult analysis) {
        List<StageSummary> stages = analysis.stages();
        return new Grid(
                "The stages",
                List.of("stage", "tasks", "imbalance", "time lost"),
                stages.stream()
                        .limit(MOST_ROWS)
                        .map(stage -> List.of(
                                stage.id() + " "
                                        + Phrases.stage(
                                                stage,
                                                requireNonNull(analysis.stage()).ranking(),
                                                60),
                                Phrases.orDash(stage.tasks(), tasks -> Figures.exact(tasks)),
                                Phrases.orDash(stage.imbalance(), Figures::ratio),
                                Phrases.orDash(analysis.lostSeconds(stage), Figures::duration)))
                        .toList());
    }
}
