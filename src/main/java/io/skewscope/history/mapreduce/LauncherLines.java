package io.skewscope.history.mapreduce;

import io.skewscope.history.read.LogLines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.run.TaskSummary;
import io.skewscope.model.time.Attempt;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses the lines that Hive and Pig print about the MapReduce jobs that they launch. */
final class LauncherLines {
    private static final String ID = "(" + TaskId.JOB_ID.pattern() + ")";
    private static final Pattern STARTED = Pattern.compile("(?:Starting Job = |HadoopJobId: )" + ID);
    private static final Pattern ENDED = Pattern.compile("Ended Job = " + ID + "( with)?");
    private static final Pattern PLAN =
            Pattern.compile("(Stage-\\d+): number of mappers: (\\d{1,9}); number of reducers: (\\d{1,9})");
    private static final Pattern PROGRESS = Pattern.compile("(Stage-\\d+) map = 100%,\\s+reduce = (99|100)%");
    private static final Pattern FAILURES = Pattern.compile("Task with the most failures\\((\\d{1,9})\\)");
    private static final String DIAGNOSTICS = "Diagnostic Messages for this Task:";
    private static final int MOST_ATTEMPTS = 100;
    private static final Pattern PIG_ROW = Pattern.compile("\\s*" + ID + "\\s.*");

    /** A shorter wait at 99% is normal at the end of any job, and is not reported. */
    private static final double TAIL_SECONDS = 60;

    private final Function<String, RunBuilder> runs;
    private final Map<String, RunBuilder> byStage = new HashMap<>();
    private final Map<String, Double> tailStarts = new HashMap<>();
    private @Nullable RunBuilder latest;
    private List<String> pigColumns = List.of();
    private int failures;
    private @Nullable TaskBuilder failed;
    private boolean awaitsCause;

    LauncherLines(Function<String, RunBuilder> runs) {
        this.runs = runs;
    }

    /** Reads the block in which Hive names the task that failed the job, and then its cause. */
    private void failure(String line) {
        first(FAILURES, line).ifPresent(found -> failures = Math.min(MOST_ATTEMPTS, Integer.parseInt(found.group(1))));
        TaskId id = failures == 0 ? null : TaskId.in(line).orElse(null);
        if (id != null) {
            RunBuilder run = runs.apply(id.jobId());
            failed = run.troubled(id);
            failed.failed = true;
            for (; failures > 0; failures--) {
                failed.attempt(failures - 1).outcome = Attempt.Outcome.FAILED;
            }
        }
        String cause = awaitsCause ? line : StringUtils.substringAfter(line, DIAGNOSTICS);
        awaitsCause = failed != null && cause.isBlank() && (awaitsCause || line.contains(DIAGNOSTICS));
        if (failed != null && !cause.isBlank()) {
            failed.attempts.forEach(attempt -> attempt.setError(cause));
            failed = null;
        }
    }

    void accept(String line) {
        if (failures > 0 || failed != null || line.contains("most failures")) {
            failure(line);
        }
        if (line.contains("job_")) {
            first(STARTED, line).ifPresent(found -> latest = runs.apply(found.group(1)));
            first(ENDED, line)
                    .ifPresent(found ->
                            runs.apply(found.group(1)).status = found.group(2) == null ? "SUCCEEDED" : "FAILED");
            Matcher row = PIG_ROW.matcher(line);
            if (!pigColumns.isEmpty() && row.matches()) {
                pigJob(runs.apply(row.group(1)), words(line));
            }
        } else if (line.contains("Stage-") && latest != null) {
            stage(line, latest);
        } else if (line.contains("JobId") && line.strip().startsWith("JobId")) {
            pigColumns = words(line.toLowerCase(Locale.ROOT));
        } else if (line.isBlank() || line.startsWith("Job DAG")) {
            pigColumns = List.of();
        }
    }

    private void stage(String line, RunBuilder run) {
        first(PLAN, line).ifPresent(found -> {
            byStage.put(found.group(1), run);
            tailStarts.remove(found.group(1));
            run.plannedMaps = Integer.valueOf(found.group(2));
            run.plannedReducers = Integer.valueOf(found.group(3));
        });
        first(PROGRESS, line).ifPresent(found -> {
            double now = LogLines.millis(line);
            double seconds = (now - tailStarts.computeIfAbsent(found.group(1), any -> now)) / 1000;
            if (seconds >= TAIL_SECONDS) {
                byStage.getOrDefault(found.group(1), run).summary = new TaskSummary(null, null, null, seconds, null);
            }
        });
    }

    /** Reads a row of Pig's job tables. Pig prints one for successful jobs, and one with a message for each failure. */
    private void pigJob(RunBuilder run, List<String> cells) {
        Function<String, Optional<Integer>> figure = column -> Optional.of(pigColumns.indexOf(column))
                .filter(at -> at >= 0 && at < cells.size())
                .map(cells::get)
                .filter(cell -> cell.matches("\\d{1,9}"))
                .map(Integer::valueOf);
        run.status = pigColumns.contains("message") ? "FAILED" : "SUCCEEDED";
        run.plannedMaps = figure.apply("maps").orElse(run.plannedMaps);
        run.plannedReducers = figure.apply("reduces").orElse(run.plannedReducers);
        figure.apply("maxreducetime")
                .filter(longest -> longest > 0)
                .ifPresent(longest -> figure.apply("medianreducetime")
                        .or(() -> figure.apply("avgreducetime"))
                        .ifPresent(usual -> run.summary =
                                new TaskSummary(null, usual.doubleValue(), longest.doubleValue(), null, null)));
    }

    private static List<String> words(String line) {
        return List.of(line.strip().split("\\s+", -1));
    }

    private static Optional<MatchResult> first(Pattern pattern, String line) {
        return pattern.matcher(line).results().findFirst();
    }
}
