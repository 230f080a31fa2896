package io.skewscope.history.table;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.Timeline;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.JobRun;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the rows of a table that has a column of stages, so that each stage is judged by itself. */
final class GroupedRows {
    private static final Pattern STAGE = Pattern.compile("(?i)(?:stage)?[ _-]?(\\d{1,9})(\\.\\d+)?");

    record Row(Map<TableColumn, String> cells, String place) {}

    private final Map<Integer, List<Row>> rows = new TreeMap<>();
    private final Map<Integer, Integer> planned = new HashMap<>();
    private int size;

    int size() {
        return size;
    }

    void add(String stage, Map<TableColumn, String> cells, String place) {
        rows.computeIfAbsent(id(stage, place), any -> new ArrayList<>()).add(new Row(cells, place));
        size++;
    }

    void expect(String stage, int tasks, String place) {
        planned.merge(id(stage, place), tasks, Math::max);
    }

    private static int id(String stage, String place) {
        Matcher number = STAGE.matcher(stage);
        if (!number.matches()) {
            throw new UserException(place + ": " + Printable.quoted(stage)
                    + " is not a stage's number. Number the stages, or keep the rows of one and drop that column.");
        }
        return Integer.parseInt(number.group(1));
    }

    /** {@code whole} has what is known of the whole table, and {@code fill} adds one stage's rows to a builder. */
    void addTo(RunCatalog catalog, RunBuilder whole, BiFunction<RunBuilder, List<Row>, RunBuilder> fill) {
        IntFunction<RunBuilder> ofStage = id -> {
            RunBuilder stage = new RunBuilder(DumpForm.TABLE, whole.source);
            stage.cut = whole.cut;
            stage.warnings.addAll(whole.warnings);
            stage.plannedReducers = planned.get(id);
            return fill.apply(stage, rows.getOrDefault(id, List.of()));
        };
        if (rows.size() == 1) {
            catalog.add(ofStage.apply(rows.keySet().iterator().next()));
            return;
        }
        List<JobRun.Stage> stages = Timeline.of(
                rows.keySet().stream()
                        .map(id -> new Timeline.Part(
                                new StageLabel(id, "stage " + id, kindOf(ofStage.apply(id))),
                                StageSummary.Ending.FINISHED,
                                () -> ofStage.apply(id)))
                        .toList(),
                // Without start times, all stages would seem to run at once.
                mostAtOnce -> rows.keySet().stream().anyMatch(id -> ofStage.apply(id).lacksStarts) ? 1 : mostAtOnce);
        catalog.staged(
                whole.source,
                RunCatalog.Staged.class,
                () -> () ->
                        JobRun.of(new JobRun.Identity(null, null, null, DumpForm.TABLE), whole.source, stages, true));
    }

    /** A stage whose tasks read nothing from a shuffle is a scan. */
    private static StageLabel.Kind kindOf(RunBuilder stage) {
        boolean readNothing = stage.hasLoads()
                && stage.tasks().stream()
                        .allMatch(task -> requireNonNullElse(task.counters.records(), 0L)
                                        + requireNonNullElse(task.counters.bytes(), 0L)
                                == 0);
        return readNothing ? StageLabel.Kind.SCAN : StageLabel.Kind.BY_KEY;
    }
}
