package io.skewscope.history.mapreduce;

import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.LogLines;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.model.time.Attempt;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;

/** Parses the changes of state in the log of a MapReduce application master. They give each attempt's times, but no counters. */
final class MasterLines {
    private static final Pattern CHANGE = Pattern.compile("(Job|Task|TaskAttempt) Transitioned from (\\w+) to (\\w+)");
    private static final Pattern PLAN =
            Pattern.compile("(Number of splits|Number of reduces for job \\S+) = (\\d{1,9})");
    private static final Pattern HOST = Pattern.compile("] using containerId: .* on NM: \\[([^:\\]]+)");
    private static final Pattern DIAGNOSIS =
            Pattern.compile("Diagnostics report from \\S+: (?!Container killed by the ApplicationMaster)(.+)");

    private final Function<String, RunBuilder> runs;

    /** The attempts of maps that have not ended. */
    private final Map<TaskId, AttemptBuilder> maps = new HashMap<>();

    MasterLines(Function<String, RunBuilder> runs) {
        this.runs = runs;
    }

    void accept(String line) {
        if (!Strings.CS.containsAny(
                line, " Transitioned from ", "Number of ", "using containerId", "Diagnostics report from ")) {
            return;
        }
        Matcher change = CHANGE.matcher(line);
        Optional<TaskId> task = TaskId.in(line);
        if (task.isEmpty()) {
            TaskId.jobIn(line).ifPresent(id -> job(id, line, change));
        } else if (change.find()) {
            task(task.get(), change, LogLines.millis(line));
        } else {
            HOST.matcher(line).results().forEach(host -> attempt(task.get()).host = host.group(1));
            DIAGNOSIS
                    .matcher(line)
                    .results()
                    .map(error -> error.group(1))
                    .filter(error -> attempt(task.get()).error.isEmpty())
                    .forEach(error -> attempt(task.get()).setError(error));
        }
    }

    private void job(String id, String line, Matcher change) {
        if (change.find() && change.group(3).matches("SUCCEEDED|FAILED|KILLED|ERROR")) {
            runs.apply(id).status = change.group(3);
        }
        Matcher plan = PLAN.matcher(line);
        if (!plan.find()) {
            return;
        }
        if (plan.group(1).endsWith("splits")) {
            runs.apply(id).plannedMaps = Integer.valueOf(plan.group(2));
        } else {
            runs.apply(id).plannedReducers = Integer.valueOf(plan.group(2));
        }
    }

    private void task(TaskId id, Matcher change, double time) {
        RunBuilder run = runs.apply(id.jobId());
        String to = change.group(3);
        if (change.group(1).equals("Task")) {
            if (to.equals("FAILED")) {
                run.troubled(id).failed = true;
            } else if (to.equals("SUCCEEDED") && id.isReduce()) {
                run.reducer(id.number()).succeeded = true;
            }
        } else if (to.equals("RUNNING")) {
            attempt(id).start = time;
        } else if (change.group(2).matches("RUNNING|COMMIT_PENDING") && to.matches("(SUCC|FAIL|KILL).*")) {
            ended(
                    run,
                    id,
                    to.startsWith("SUCC")
                            ? Attempt.Outcome.SUCCEEDED
                            : to.startsWith("FAIL") ? Attempt.Outcome.FAILED : Attempt.Outcome.KILLED,
                    time);
        }
    }

    private void ended(RunBuilder run, TaskId id, Attempt.Outcome outcome, double time) {
        AttemptBuilder attempt = attempt(id);
        attempt.end(outcome, time);
        if (maps.remove(id) != null && outcome == Attempt.Outcome.SUCCEEDED) {
            run.maps.succeeded(id.number(), attempt.start, time, -1);
        } else if (!id.isReduce() && outcome == Attempt.Outcome.FAILED) {
            AttemptBuilder kept = run.maps.troubled(id.number()).attempt(id.attempt());
            kept.start = attempt.start;
            kept.host = attempt.host;
            kept.error = attempt.error;
            kept.end(outcome, time);
        }
    }

    private AttemptBuilder attempt(TaskId id) {
        return id.isReduce()
                ? runs.apply(id.jobId()).reducer(id.number()).attempt(id.attempt())
                : maps.computeIfAbsent(id, any -> new TaskBuilder().attempt(id.attempt()));
    }
}
