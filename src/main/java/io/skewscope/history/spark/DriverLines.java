package io.skewscope.history.spark;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.catalog.Engines;
import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.LogLines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.Timeline;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.JobRun;
import io.skewscope.model.plan.StageLabel;
import io.skewscope.model.plan.StageSummary;
import io.skewscope.model.time.Attempt;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Collects tasks' times and failures from the log of a Spark driver, which says nothing of their loads. */
public final class DriverLines implements RunCatalog.Staged {
    private static final Pattern TASK = Pattern.compile(
            "(Starting|Finished|Lost) task (\\d{1,7})\\.\\d+ in stage (\\d{1,9})\\.\\d+ \\(TID (\\d{1,18})(.*)");

    /** Each of these matches the rest of a task's line. Before Spark 3.1, the host was inside the TID's brackets. */
    private static final Pattern STARTED = Pattern.compile("(?:\\) \\(|, )([^,]*),.*?partition (\\d{1,7}),.*");

    private static final Pattern FINISHED = Pattern.compile("\\) in (\\d{1,12}) ms on (\\S+).*");
    private static final Pattern LOST = Pattern.compile("(?:\\) \\(|, |\\) on )([^ ,)]*).*?: (.*)");
    private static final Pattern PACKAGE = Pattern.compile("^[a-z][a-z\\d.]*\\.(?=[A-Z])");
    private static final Pattern TASK_SET = Pattern.compile("Adding task set (\\d{1,9})\\.0 with (\\d{1,7}) tasks");
    private static final Pattern NAME = Pattern.compile("Submitting \\w+Stage (\\d{1,9}) \\(.*? at (\\w+ at [^)]*)\\)");
    private static final Pattern ABORTED =
            Pattern.compile("Task (\\d{1,7}) in stage (\\d{1,9})\\.\\d+ failed \\d+ times");

    private static final class Task {
        int partition;
        double start = -1;
        double finish = -1;
        Attempt.@Nullable Outcome outcome;

        @Nullable
        String host;

        String error = "";
    }

    private static final class Stage {
        final Map<Long, Task> tasksById = new LinkedHashMap<>();

        @Nullable
        String name;

        @Nullable
        Integer planned;

        int failedPartition = -1;
        private int running;
        private int mostRunning;
        private int mostAfterAnEnd = -1;
        private boolean hasWaves;

        void started() {
            mostRunning = Math.max(mostRunning, ++running);
            hasWaves |= mostAfterAnEnd >= 0;
        }

        void ended() {
            running = Math.max(0, running - 1);
            mostAfterAnEnd = Math.max(mostAfterAnEnd, running);
        }

        /** Returns the partitions that have a running task and no result, with the one that started first in front. */
        List<Integer> openPartitions() {
            Set<Integer> done = tasksById.values().stream()
                    .filter(task -> task.outcome == Attempt.Outcome.SUCCEEDED)
                    .map(task -> task.partition)
                    .collect(Collectors.toSet());
            return tasksById.values().stream()
                    .filter(task -> task.outcome == null && failedPartition < 0 && !done.contains(task.partition))
                    .map(task -> task.partition)
                    .distinct()
                    .toList();
        }

        StageSummary.Ending ending() {
            return failedPartition >= 0
                    ? StageSummary.Ending.FAILED
                    : openPartitions().isEmpty() ? StageSummary.Ending.FINISHED : StageSummary.Ending.RUNNING;
        }

        /** The driver logs a core's next task before the end of its last one, so in waves one too many seem to run. */
        int mostSlots() {
            return mostRunning == 0 ? Integer.MAX_VALUE : Math.max(1, hasWaves ? mostAfterAnEnd : mostRunning);
        }
    }

    private final String source;
    private final Map<Integer, Stage> stages = new TreeMap<>();
    private final Map<String, String> texts = new HashMap<>();
    private boolean hasTasks;

    public DriverLines(String source) {
        this.source = source;
    }

    public boolean foundAny() {
        return hasTasks;
    }

    public void accept(String line) {
        if (!Strings.CI.containsAny(line, "stage ", "task set ")) {
            return;
        }
        ifFound(TASK_SET, line, set -> stage(set.group(1)).planned = Integer.valueOf(set.group(2)));
        ifFound(NAME, line, named -> stage(named.group(1)).name = named.group(2));
        ifFound(ABORTED, line, task -> stage(task.group(2)).failedPartition = Integer.parseInt(task.group(1)));
        ifFound(TASK, line, task -> onTask(task, LogLines.millis(line.substring(0, task.start()))));
    }

    private static void ifFound(Pattern pattern, String line, Consumer<Matcher> action) {
        Matcher found = pattern.matcher(line);
        if (found.find()) {
            action.accept(found);
        }
    }

    private Stage stage(String id) {
        return stages.computeIfAbsent(Integer.valueOf(id), any -> new Stage());
    }

    private void onTask(Matcher line, double millis) {
        String event = line.group(1);
        Matcher rest = (event.equals("Starting") ? STARTED : event.equals("Finished") ? FINISHED : LOST)
                .matcher(line.group(5));
        if (!rest.matches()) {
            return;
        }
        hasTasks = true;
        Stage stage = stage(line.group(3));
        Task task = stage.tasksById.computeIfAbsent(Long.valueOf(line.group(4)), any -> {
            Task fresh = new Task();
            fresh.partition = Integer.parseInt(line.group(2));
            return fresh;
        });
        if (event.equals("Starting")) {
            task.partition = Integer.parseInt(rest.group(2));
            task.start = millis;
            stage.started();
        } else if (task.outcome == null) {
            stage.ended();
            end(task, rest, event, millis);
        }
    }

    private void end(Task task, Matcher rest, String event, double millis) {
        if (event.equals("Finished")) {
            double duration = Double.parseDouble(rest.group(1));
            task.start = Math.max(0, task.start >= 0 ? task.start : millis - duration);
            task.finish = task.start + duration;
            task.outcome = Attempt.Outcome.SUCCEEDED;
            task.host = texts.computeIfAbsent(rest.group(2), same -> same);
        } else {
            task.finish = millis;
            task.outcome = rest.group(2).matches("Task(Killed|CommitDenied).*")
                    ? Attempt.Outcome.KILLED
                    : Attempt.Outcome.FAILED;
            task.host = texts.computeIfAbsent(rest.group(1), same -> same);
            task.error = texts.computeIfAbsent(
                    Printable.cut(PACKAGE.matcher(rest.group(2)).replaceFirst(""), 200), same -> same);
        }
    }

    @Override
    public JobRun run() {
        List<Timeline.Part> parts = stages.entrySet().stream()
                .filter(stage -> !stage.getValue().tasksById.isEmpty())
                .map(stage -> new Timeline.Part(
                        new StageLabel(
                                stage.getKey(),
                                requireNonNullElse(stage.getValue().name, "stage " + stage.getKey()),
                                StageLabel.Kind.BY_KEY),
                        stage.getValue().ending(),
                        () -> builder(stage.getValue())))
                .toList();
        // The log does not show the slots for certain, so a single task is not held against them.
        return JobRun.of(
                new JobRun.Identity(null, null, null, DumpForm.SPARK_DRIVER),
                source,
                Timeline.of(parts, mostAtOnce -> 1),
                true);
    }

    private RunBuilder builder(Stage stage) {
        RunBuilder run = new RunBuilder(DumpForm.SPARK_DRIVER, source);
        run.engine = Engines.labelled("spark-sql");
        run.plannedReducers = stage.planned;
        run.status = stage.failedPartition < 0 ? null : "FAILED";
        run.mostSlots = stage.mostSlots();
        for (Task one : stage.tasksById.values()) {
            TaskBuilder task = run.reducer(one.partition);
            if (one.outcome != null) {
                AttemptBuilder attempt = task.attempt(task.attempts.size());
                attempt.start = one.start;
                attempt.end(one.outcome, one.finish);
                attempt.host = one.host;
                attempt.setError(one.error);
                task.succeeded |= one.outcome == Attempt.Outcome.SUCCEEDED;
                // Without timestamps, only durations are known.
                run.lacksStarts |= one.outcome == Attempt.Outcome.SUCCEEDED && one.start == 0;
            }
            task.failed = one.partition == stage.failedPartition && !task.succeeded;
        }
        List<Integer> open = stage.openPartitions();
        if (!open.isEmpty()) {
            run.warnings.add(Warning.of(
                    "Partition %s had not finished where the log ends%s.",
                    open.get(0), open.size() > 1 ? ", nor had " + Figures.count(open.size() - 1, "other") : ""));
        }
        return run;
    }
}
