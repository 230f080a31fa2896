package io.skewscope.history.tez;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One history entry about a DAG, vertex, task or attempt, using the timeline server's field names.
 *
 * @param counters the counters of Tez's TaskCounter group; empty if the entry has none
 */
record TezRecord(String id, Map<String, String> info, Map<String, Long> counters, JsonNode plan) {
    static final String TASK_COUNTERS = "org.apache.tez.common.counters.TaskCounter";

    static final Pattern ID = Pattern.compile(
            "(?:dag|vertex|task|attempt)_(\\d{1,19}_\\d{1,9}_\\d{1,9})(?:_(\\d{1,9})(?:_(\\d{1,9})(?:_(\\d{1,9}))?)?)?");

    static Map<String, Long> counters(JsonNode json) {
        Map<String, Long> counters = new HashMap<>();
        json.path("counterGroups")
                .valueStream()
                .filter(group -> group.path("counterGroupName").asText().equals(TASK_COUNTERS))
                .flatMap(group -> group.path("counters").valueStream())
                .forEach(counter -> counters.put(
                        counter.path("counterName").asText(),
                        counter.path("counterValue").asLong()));
        return counters;
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(info.get(name));
    }

    /** Returns the field's value if it is positive. Tez writes 0 or -1 for what it does not know yet. */
    Optional<Long> positive(String name) {
        return text(name).filter(digits -> digits.matches("[1-9]\\d{0,17}")).map(Long::valueOf);
    }
}
