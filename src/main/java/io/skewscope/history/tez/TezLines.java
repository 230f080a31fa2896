package io.skewscope.history.tez;

import com.fasterxml.jackson.databind.node.MissingNode;
import io.skewscope.history.read.RunCatalog;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses the lines of a log that concern Tez: the application master's events and Hive's tables of vertices. */
public final class TezLines implements Consumer<String> {
    private static final Pattern EVENT =
            Pattern.compile("\\[HISTORY]\\[DAG:(dag_[\\d_]+)]\\[Event:(DAG|VERTEX|TASK|TASK_ATTEMPT)_[A-Z_]+?]: ");
    private static final Pattern FIELD = Pattern.compile("(?:^|, )(\\w+)=([^,]*)");
    private static final Pattern COUNTER = Pattern.compile(", ([A-Z_]+)=(\\d{1,18})(?=,|$)|, ([^=,]+)(?=,)");
    private static final Map<String, String> TIMELINE_NAMES = Map.of(
            "finishTime",
            "endTime",
            "successfulAttemptID",
            "successfulAttemptId",
            "processorName",
            "processorClassName");
    private static final String DAG_NAME = "Running DAG: ";

    private final String source;
    private final RunCatalog catalog;
    private final HiveVertices hive;
    private @Nullable String dagName;
    private boolean sawEvents;

    public TezLines(String source, RunCatalog catalog) {
        this.source = source;
        this.catalog = catalog;
        hive = new HiveVertices(source);
    }

    @Override
    public void accept(String line) {
        Matcher event = line.contains("[HISTORY]") ? EVENT.matcher(line) : null;
        if (event != null && event.find()) {
            event(event.group(1), line.substring(event.end()));
        } else if (line.contains(DAG_NAME) && line.contains("DAGAppMaster")) {
            dagName = StringUtils.substringBefore(StringUtils.substringAfter(line, DAG_NAME), ", callerContext");
        } else {
            hive.accept(line);
        }
    }

    private void event(String dag, String text) {
        Map<String, String> info = new HashMap<>();
        FIELD.matcher(StringUtils.substringBefore(text, ", diagnostics="))
                .results()
                .forEach(field ->
                        info.putIfAbsent(TIMELINE_NAMES.getOrDefault(field.group(1), field.group(1)), field.group(2)));
        info.put(
                "diagnostics",
                StringUtils.substringBefore(StringUtils.substringAfter(text, ", diagnostics="), ", counters="));
        String id = Stream.of("taskAttemptId", "taskId", "vertexId")
                .map(info::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(dag);
        if (id.equals(dag)) {
            info.putIfAbsent("status", "RUNNING");
            if (dagName != null && text.contains("initTime=")) {
                info.put("dagName", dagName);
            }
        }
        sawEvents |= TezDag.add(new TezRecord(id, info, counters(text), MissingNode.getInstance()), source, catalog)
                .isPresent();
    }

    /** Returns the counters that follow the name of the TaskCounter group, up to the next group's name. */
    private static Map<String, Long> counters(String text) {
        Map<String, Long> counters = new HashMap<>();
        int group = text.indexOf(", " + TezRecord.TASK_COUNTERS + ",");
        for (Matcher counter =
                        COUNTER.matcher(group < 0 ? "" : text.substring(group + 2 + TezRecord.TASK_COUNTERS.length()));
                counter.find() && counter.group(3) == null; ) {
            counters.put(counter.group(1), Long.valueOf(counter.group(2)));
        }
        return counters;
    }

    public boolean foundAny() {
        return sawEvents || !hive.isEmpty();
    }

    /** Adds Hive's summary to the catalog, unless the log had Tez's own events. */
    public void finish() {
        if (!sawEvents && !hive.isEmpty()) {
            catalog.staged(source, HiveVertices.class, () -> hive);
        }
    }
}
