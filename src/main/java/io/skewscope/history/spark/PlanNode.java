package io.skewscope.history.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** One node of a logged plan. */
record PlanNode(JsonNode json) {
    String name() {
        return json.path("nodeName").asText();
    }

    String text() {
        return json.path("simpleString").asText();
    }

    String metadata(String field) {
        return json.path("metadata").path(field).asText();
    }

    List<PlanNode> children() {
        return json.path("children").valueStream().map(PlanNode::new).toList();
    }

    /** Returns the id of the named metric's accumulator, or -1 if the node has no such metric. */
    long metric(String name) {
        return json.path("metrics")
                .valueStream()
                .filter(metric -> metric.path("name").asText().equals(name))
                .mapToLong(metric -> metric.path("accumulatorId").asLong())
                .findFirst()
                .orElse(-1);
    }

    boolean isShuffle() {
        return name().equals("Exchange");
    }

    boolean isJoin() {
        return name().contains("Join") || name().equals("CartesianProduct");
    }

    boolean isShuffleJoin() {
        return name().startsWith("SortMergeJoin") || name().startsWith("ShuffledHashJoin");
    }

    boolean isScan() {
        return name().contains("Scan") && json.path("children").isEmpty();
    }

    /** Returns the text inside the first {@code opening} bracket, split at the commas outside inner brackets. */
    static List<String> items(String text, char opening) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = text.indexOf(opening) + 1;
        for (int at = start; start > 0 && at < text.length() && depth >= 0; at++) {
            char letter = text.charAt(at);
            depth += letter == '(' || letter == '[' || (letter == '<' && opening == '<')
                    ? 1
                    : letter == ')' || letter == ']' || (letter == '>' && opening == '<') ? -1 : 0;
            if (depth < 0 || (depth == 0 && letter == ',')) {
                items.add(text.substring(start, at).strip());
                start = at + 1;
            }
        }
        return items;
    }
}
