package io.skewscope.history.mapreduce;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.model.time.Attempt;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Adds a history's events to a {@link RunBuilder}. Fields are read by name, and older releases lack some. */
final class JhistEvents {
    private final RunBuilder run;
    private final Map<TaskId, Double> runningMaps = new HashMap<>();
    private final Map<String, String> hosts = new HashMap<>();

    JhistEvents(RunBuilder run) {
        this.run = run;
    }

    void accept(String type, GenericRecord event) {
        switch (type) {
            case "JOB_SUBMITTED" -> {
                run.id = text(event, "jobid");
                run.name = text(event, "jobName");
            }
            case "JOB_INITED" -> {
                run.plannedMaps = (int) number(event, "totalMaps");
                run.plannedReducers = (int) number(event, "totalReduces");
            }
            case "JOB_FINISHED" -> {
                run.status = "SUCCEEDED";
                run.totals.putAll(counters(event, "totalCounters"));
            }
            case "JOB_FAILED", "JOB_KILLED", "JOB_ERROR" -> run.status = text(event, "jobStatus");
            default ->
                TaskId.in(text(event, type.contains("_ATTEMPT_") ? "attemptId" : "taskid"))
                        .ifPresent(task -> {
                            if (task.isReduce()) {
                                reduceEvent(type, event, task);
                            } else {
                                mapEvent(type, event, task);
                            }
                        });
        }
    }

    private void mapEvent(String type, GenericRecord event, TaskId id) {
        if (type.equals("MAP_ATTEMPT_STARTED")) {
            runningMaps.put(id, time(event, "startTime"));
        } else if (type.startsWith("MAP_ATTEMPT_")) {
            double start = requireNonNullElse(runningMaps.remove(id), -1.0);
            if (type.equals("MAP_ATTEMPT_FINISHED")) {
                run.maps.succeeded(
                        id.number(),
                        start,
                        time(event, "finishTime"),
                        counters(event, "counters").getOrDefault(HadoopCounter.MAP_INPUT_RECORDS, -1L));
            } else if (type.equals("MAP_ATTEMPT_FAILED")) {
                AttemptBuilder attempt = run.maps.troubled(id.number()).attempt(id.attempt());
                attempt.start = start;
                end(attempt, Attempt.Outcome.FAILED, event);
            }
        } else if (type.equals("TASK_FAILED") && text(event, "status").equals("FAILED")) {
            run.maps.troubled(id.number()).failed = true;
        }
    }

    private void reduceEvent(String type, GenericRecord event, TaskId id) {
        TaskBuilder task = run.reducer(id.number());
        switch (type) {
            case "TASK_FINISHED" -> {
                task.succeeded = true;
                task.failed = false;
                task.winner = TaskId.in(text(event, "successfulAttemptId"))
                        .map(TaskId::attempt)
                        .orElse(-1);
                takeCounters(event, task);
            }
            case "TASK_FAILED" -> task.failed = text(event, "status").equals("FAILED");
            case "REDUCE_ATTEMPT_STARTED" -> task.attempt(id.attempt()).start = time(event, "startTime");
            case "REDUCE_ATTEMPT_FINISHED" -> {
                task.succeeded = true;
                takeCounters(event, task);
                end(task.attempt(id.attempt()), Attempt.Outcome.SUCCEEDED, event);
            }
            case "REDUCE_ATTEMPT_FAILED" -> end(task.attempt(id.attempt()), Attempt.Outcome.FAILED, event);
            case "REDUCE_ATTEMPT_KILLED" -> end(task.attempt(id.attempt()), Attempt.Outcome.KILLED, event);
            default -> {}
        }
    }

    private static void takeCounters(GenericRecord event, TaskBuilder task) {
        Map<HadoopCounter, Long> counters = counters(event, "counters");
        if (!counters.isEmpty()) {
            task.counters = HadoopCounter.ofReducer(counters);
        }
    }

    /** An attempt that succeeded may be reported killed afterwards, when its container is taken back. */
    private void end(AttemptBuilder attempt, Attempt.Outcome outcome, GenericRecord event) {
        if (attempt.outcome != Attempt.Outcome.SUCCEEDED) {
            attempt.end(outcome, time(event, "finishTime"));
            attempt.sortFinish = time(event, "sortFinishTime");
            attempt.host = hosts.computeIfAbsent(text(event, "hostname"), host -> host);
            attempt.setError(text(event, "error"));
        }
    }

    private static Map<HadoopCounter, Long> counters(GenericRecord event, String field) {
        Map<HadoopCounter, Long> counters = new EnumMap<>(HadoopCounter.class);
        if (value(event, field) instanceof GenericRecord all) {
            records(all, "groups")
                    .forEach(group -> records(group, "counts")
                            .forEach(count -> HadoopCounter.put(
                                    counters, text(group, "name"), text(count, "name"), number(count, "value"))));
        }
        return counters;
    }

    private static Stream<GenericRecord> records(GenericRecord parent, String field) {
        return value(parent, field) instanceof List<?> items
                ? items.stream().map(GenericRecord.class::cast)
                : Stream.empty();
    }

    private static @Nullable Object value(GenericRecord event, String field) {
        return event.hasField(field) ? event.get(field) : null;
    }

    private static String text(GenericRecord event, String field) {
        return Objects.toString(value(event, field), "");
    }

    private static long number(GenericRecord event, String field) {
        return value(event, field) instanceof Number number ? number.longValue() : -1;
    }

    private static double time(GenericRecord event, String field) {
        return AttemptBuilder.time(number(event, field));
    }
}
