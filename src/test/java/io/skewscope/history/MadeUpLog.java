package io.skewscope.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewscope.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Writes a Spark event log whose stages run in turn on 8 cores. */
final class MadeUpLog {
    /** A task that reads a shuffle, or else its input. It fails if {@code error} is not null. */
    record Task(int seconds, long records, boolean shuffled, String error) {}

    final List<String> lines = new ArrayList<>(List.of(
            "{\"Event\":\"SparkListenerApplicationStart\",\"App ID\":\"app-1\",\"App Name\":\"made up\"}",
            "{\"Event\":\"SparkListenerExecutorAdded\",\"Executor ID\":\"1\",\"Executor Info\":{\"Total Cores\":8}}"));

    private long now = 1_700_000_000_000L;
    private int stages;

    static List<Task> scan(int tasks, int seconds, long records) {
        return Collections.nCopies(tasks, new Task(seconds, records, false, null));
    }

    static List<Task> shuffle(int tasks, int seconds, long records) {
        return Collections.nCopies(tasks, new Task(seconds, records, true, null));
    }

    MadeUpLog stage(List<Task> tasks) {
        return stage(tasks, List.of(), null);
    }

    MadeUpLog stage(List<Task> first, List<Task> others, String failure) {
        List<Task> tasks = Stream.concat(first.stream(), others.stream()).toList();
        ObjectNode event = Run.MAPPER.createObjectNode().put("Event", "SparkListenerStageSubmitted");
        ObjectNode info = event.putObject("Stage Info")
                .put("Stage ID", stages)
                .put("Stage Name", "step " + stages)
                .put("Number of Tasks", tasks.size());
        if (tasks.get(0).shuffled) {
            info.putArray("Parent IDs").add(0);
        }
        lines.add(event.toString());
        PriorityQueue<Long> free = new PriorityQueue<>(Collections.nCopies(8, now));
        for (int index = 0; index < tasks.size(); index++) {
            long start = free.remove();
            free.add(start + 1000L * tasks.get(index).seconds);
            lines.add(end(tasks.get(index), index, start).toString());
        }
        now = Collections.max(free);
        if (failure != null) {
            info.put("Failure Reason", failure);
        }
        lines.add(event.put("Event", "SparkListenerStageCompleted").toString());
        stages++;
        return this;
    }

    private ObjectNode end(Task task, int index, long start) {
        ObjectNode end = Run.MAPPER
                .createObjectNode()
                .put("Event", "SparkListenerTaskEnd")
                .put("Stage ID", stages);
        end.putObject("Task End Reason")
                .put("Reason", task.error == null ? "Success" : "ExceptionFailure")
                .put("Class Name", task.error)
                .put("Description", "");
        end.putObject("Task Info")
                .put("Task ID", lines.size())
                .put("Index", index)
                .put("Executor ID", "1")
                .put("Launch Time", start)
                .put("Finish Time", start + 1000L * task.seconds);
        end.putObject("Task Metrics")
                .putObject(task.shuffled ? "Shuffle Read Metrics" : "Input Metrics")
                .put(task.shuffled ? "Total Records Read" : "Records Read", task.records);
        return end;
    }

    String unfinished() {
        return String.join("\n", lines) + "\n";
    }

    String ended() {
        return unfinished() + "{\"Event\":\"SparkListenerApplicationEnd\"}\n";
    }
}
