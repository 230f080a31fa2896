package io.skewscope.report.screen;

import io.skewscope.advice.diagnose.Cause;
import io.skewscope.advice.diagnose.Verdict;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Figures;
import io.skewscope.command.result.AnalyzeResult;
import io.skewscope.model.plan.ReportedStage;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.report.findings.CauseWords;
import io.skewscope.report.findings.Explanation;
import io.skewscope.report.findings.RemarkWords;
import io.skewscope.report.findings.Step;
import io.skewscope.report.words.Headline;
import io.skewscope.report.words.Phrases;
import io.skewscope.report.words.Provenance;
import io.skewscope.report.words.View;
import java.util.List;
import java.util.Optional;

/**
 * Writes the text report of {@code analyze} and {@code counters}: the verdict, the cause, the next step, and then as
 * many reducers as fit.
 */
final class AnalysisText {
    private static final int MOST_ROWS = 10;
    /** The smallest table has a header, two reducers and a line for the rest. */
    private static final int LEAST_TABLE_LINES = 4;

    private static final int MOST_STAGES = 3;

    private final AnalyzeResult analysis;
    private final View view;

    AnalysisText(AnalyzeResult analysis, View view) {
        this.analysis = analysis;
        this.view = view;
    }

    void writeTo(Screen screen) {
        Screen foot = new Screen(view);
        stages(foot);
        foot.blank();
        new Provenance(view.syntax()).of(analysis).forEach(foot::paragraph);
        int room = view.rows() != null
                ? Integer.MAX_VALUE
                : Screen.HEIGHT - foot.lines().size();
        int reducers = analysis.phase().reducers().size();
        lead(screen, room - (reducers == 0 ? 0 : 1 + LEAST_TABLE_LINES));
        if (reducers > 0) {
            screen.blank();
            int fitting = Math.max(2, Math.min(MOST_ROWS, room - screen.lines().size() - 1));
            Integer asked = view.rows();
            screen.add(new PartitionTable(analysis, view)
                    .render(asked != null ? asked : reducers <= fitting ? reducers : Math.min(MOST_ROWS, fitting - 1)));
        }
        if (view.rows() != null && !analysis.keys().heaviest().isEmpty()) {
            screen.blank();
            screen.add(hotKeys());
        }
        screen.add(foot.lines());
    }

    /** Writes the headline, the main cause, the next step and the notes, with as many lesser causes as fit. */
    private void lead(Screen screen, int room) {
        List<Cause> causes = analysis.diagnosis().causes();
        screen.headline(Headline.of(analysis));
        CauseWords words = new CauseWords(analysis);
        Optional<Explanation> first = causes.stream().findFirst().map(words::of);
        Optional<Step> next = Step.of(analysis.next(), view.syntax());
        // For skew, the command follows the headline and the cause, and the outlook after it says why to run it.
        boolean commandFirst =
                next.filter(Step::isCommand).isPresent() && analysis.diagnosis().verdict() != Verdict.INCONCLUSIVE;
        first.ifPresent(cause -> screen.item("Cause", commandFirst ? cause.finding() : cause.message()));
        next.ifPresent(screen::next);
        first.filter(cause -> commandFirst).ifPresent(cause -> screen.item("", cause.outlook()));
        Screen notes = new Screen(view);
        RemarkWords.of(analysis, view.syntax()).forEach(remark -> notes.item("Note", remark));
        for (int at = 1; at < causes.size(); at++) {
            Screen also = new Screen(view);
            Explanation cause = words.of(causes.get(at));
            also.item("Also", causes.get(at).kind() == causes.get(at - 1).kind() ? cause.finding() : cause.message());
            if (screen.lines().size() + also.lines().size() + notes.lines().size() + (at + 1 < causes.size() ? 1 : 0)
                    > room) {
                screen.item("Also", (causes.size() - at) + " more, which " + view.flag(Setting.ALL) + " shows.");
                break;
            }
            screen.add(also.lines());
        }
        screen.add(notes.lines());
    }

    private void stages(Screen screen) {
        ReportedStage reported = analysis.stage();
        List<StageSummary> stages = analysis.stages();
        if (reported == null
                || stages.size() < 2
                || (!view.showsAll()
                        && stages.stream()
                                .allMatch(stage ->
                                        stage.id() == reported.summary().id()
                                                || reported.ranking().isOrdinaryScan(stage)))) {
            return;
        }
        int shown = view.showsAll() ? stages.size() : Math.min(MOST_STAGES, stages.size());
        BarTable table = new BarTable(
                List.of(view.flag(Setting.STAGE), "tasks", "imbalance", "time lost"),
                0,
                shown < stages.size() ? "(the worst of " + stages.size() + ")" : "");
        stages.stream()
                .limit(shown)
                .forEach(stage -> table.add(
                        List.of(
                                Integer.toString(stage.id()),
                                Phrases.orDash(stage.tasks(), tasks -> Figures.exact(tasks)),
                                Phrases.orDash(stage.imbalance(), Figures::ratio),
                                Phrases.orDash(analysis.lostSeconds(stage), Figures::duration)),
                        0,
                        Phrases.stage(stage, reported.ranking(), 38)));
        screen.blank();
        screen.add(table.render());
    }

    private List<String> hotKeys() {
        BarTable table =
                new BarTable(List.of("key", "records", analysis.engine().unit()), 1, "");
        analysis.keys()
                .heaviest()
                .forEach(key -> table.add(
                        List.of(
                                key.label().quoted(40),
                                Figures.exact(key.records()),
                                Phrases.orDash(key.partition(), Object::toString)),
                        key.load(analysis.keys().costIn(analysis.phase())),
                        ""));
        return table.render();
    }
}
