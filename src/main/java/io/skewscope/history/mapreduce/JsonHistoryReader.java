package io.skewscope.history.mapreduce;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.AttemptBuilder;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.JsonStreams;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.read.TaskBuilder;
import io.skewscope.history.read.TaskId;
import io.skewscope.history.run.DumpForm;
import io.skewscope.history.run.HadoopCounter;
import io.skewscope.model.time.Attempt;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of {@code mapred job -history all -format json}, which may follow the command's own log lines. */
public final class JsonHistoryReader implements DumpReader {
    private static final Pattern START =
            Pattern.compile("(?m)^\\{(?=[^\\[]{0,2000}\"hadoopJob\"|\\s*\"counters\"\\s*:\\s*\\{\\s*\"[\\w.$"
                    + " ]+\"\\s*:\\s*\\[\\s*\\{\\s*\"counterName\")");

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        Matcher start = START.matcher(head);
        if (!start.find()) {
            return false;
        }
        content.stream().skipNBytes(start.start());
        try (JsonParser json = JsonStreams.parser(content.stream())) {
            for (boolean more = json.nextToken() == JsonToken.START_OBJECT; more; ) {
                RunBuilder run = job(json, content.source().name());
                catalog.add(run);
                more = !run.cut && startsAnother(json);
            }
        }
        return true;
    }

    /** Returns whether another history follows, rather than the end of the file or the command's last log line. */
    private static boolean startsAnother(JsonParser json) throws IOException {
        try {
            return json.nextToken() == JsonToken.START_OBJECT;
        } catch (JsonParseException e) {
            return false;
        }
    }

    private static RunBuilder job(JsonParser json, String source) throws IOException {
        RunBuilder run = new RunBuilder(DumpForm.JSON_HISTORY, source);
        long attempts = 0;
        try {
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                switch (field) {
                    case "hadoopJob" -> run.id = json.getText();
                    case "jobName" -> run.name = json.getText();
                    case "status" -> run.status = json.getText();
                    case "counters" -> run.totals.putAll(counters(JsonStreams.tree(json), "totalValue"));
                    case "taskSummary" ->
                        attempts = JsonStreams.tree(json)
                                .path("reduce")
                                .path("total")
                                .asLong(-1);
                    case "tasks" -> JsonStreams.eachItem(json, task -> task(task, run));
                    default -> json.skipChildren();
                }
            }
        } catch (JsonParseException e) {
            run.cut = true;
        }
        run.hidesAttempts = run.hasLoads() && attempts > run.tasks().stream().count();
        if (attempts == 0 && "SUCCEEDED".equals(run.status) && !run.cut) {
            run.plannedReducers = 0;
        }
        return run;
    }

    private static void task(JsonNode json, RunBuilder run) {
        TaskId id = TaskId.in(json.path("taskId").asText()).orElse(null);
        if (id == null) {
            return;
        }
        String status = json.path("status").asText();
        double finish = JsonStreams.time(json, "finishTime");
        Map<HadoopCounter, Long> counters = counters(json.path("counters"), "value");
        if (!id.isReduce()) {
            JsonNode shown = json.path("attempts");
            if (status.equals("SUCCEEDED")) {
                run.maps.succeeded(
                        id.number(),
                        shown.has("error") ? -1 : JsonStreams.time(shown, "startTime"),
                        finish,
                        counters.getOrDefault(HadoopCounter.MAP_INPUT_RECORDS, -1L));
            }
            return;
        }
        TaskBuilder task = run.reducer(id.number());
        task.succeeded = status.equals("SUCCEEDED");
        task.failed = status.equals("FAILED");
        task.finish = finish;
        task.counters = HadoopCounter.ofReducer(counters);
        JsonStreams.items(json.path("attempts")).forEach(shown -> {
            AttemptBuilder attempt =
                    task.attempt(TaskId.in(shown.path("attemptId").asText())
                            .map(TaskId::attempt)
                            .orElse(0));
            attempt.start = JsonStreams.time(shown, "startTime");
            attempt.sortFinish = JsonStreams.time(shown, "sortFinished");
            attempt.host = JsonStreams.text(shown, "hostName");
            // This form gives an attempt no status, but an unsuccessful attempt has an "error" or no separate time for
            // the end of its sort.
            double end = JsonStreams.time(shown, "finishTime");
            boolean won = task.succeeded && !shown.has("error") && (end == finish || attempt.sortFinish != end);
            attempt.end(
                    won ? Attempt.Outcome.SUCCEEDED : task.failed ? Attempt.Outcome.FAILED : Attempt.Outcome.LOST, end);
        });
    }

    private static Map<HadoopCounter, Long> counters(JsonNode groups, String valueField) {
        Map<HadoopCounter, Long> counters = new EnumMap<>(HadoopCounter.class);
        groups.forEachEntry((group, items) -> items.forEach(item -> HadoopCounter.put(
                counters,
                group,
                item.path("counterName").asText(),
                item.path(valueField).asLong(-1))));
        return counters;
    }
}
