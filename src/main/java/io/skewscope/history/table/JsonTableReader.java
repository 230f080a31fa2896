package io.skewscope.history.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.JsonStreams;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.run.DumpForm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a JSON array with an object for each reducer, or a reply of Spark's REST API about a stage. */
public final class JsonTableReader implements DumpReader {
    private static final Pattern START = Pattern.compile("\\s*(\\[\\s*[{\\[]|\\{\\s*\"(quantiles|status)\"\\s*:)");
    /** Of the items that are read, only a whole stage is longer. */
    private static final int USUAL_ITEM_BYTES = 32 << 10;

    private static final int USUAL_PAGE_ROWS = 20;
    private static final List<Double> QUARTILES = List.of(0.0, 0.25, 0.5, 0.75, 1.0);

    /** Matches the names of nested objects whose counters do not describe a reducer's input. */
    private static final Pattern OTHER_METRICS = Pattern.compile("(?i).*(output|write|map).*|input.+");

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        if (!START.matcher(head).lookingAt() || startsWithOtherItems(head)) {
            return false;
        }
        String name = content.source().name();
        RunBuilder run = new RunBuilder(DumpForm.TABLE, name);
        TableRows rows = new TableRows(run);
        QuantileRows quantiles = new QuantileRows();
        try (JsonParser json = JsonStreams.parser(content.stream())) {
            json.nextToken();
            JsonStreams.eachItem(json, item -> {
                String place = content.place(json.currentLocation().getLineNr());
                if (item.has("quantiles")) {
                    summary(item, quantiles, place);
                } else if (item.has("stageId") && item.has("tasks")) {
                    String stage = item.path("stageId").asText();
                    if (item.path("numTasks").isInt()) {
                        run.plannedReducers = item.path("numTasks").asInt();
                        rows.expect(stage, run.plannedReducers, place);
                    }
                    item.path("tasks").forEach(task -> sparkTask(task, stage, rows, place));
                } else if (item.has("taskId")
                        && item.has("index")
                        && (item.has("launchTime") || item.has("taskMetrics"))) {
                    sparkTask(item, text(item.path("stageId")), rows, place);
                } else {
                    typed(item, rows, place);
                }
            });
        }
        if (rows.rows() == 0 && !quantiles.fill(run)) {
            return false;
        }
        if (rows.rows() == USUAL_PAGE_ROWS && run.plannedReducers == null && head.contains("\"taskId\"")) {
            rows.mayBeOnePage();
        }
        run.cut |= content.wasCut();
        rows.finish(catalog);
        return true;
    }

    @Override
    public boolean mayTakeData() {
        return true;
    }

    /** Returns whether the array has whole items at its start, and none of those is about a task or a stage. */
    private static boolean startsWithOtherItems(String head) {
        List<JsonNode> items = new ArrayList<>();
        try (JsonParser json = JsonStreams.parser(new ByteArrayInputStream(
                head.replaceAll("-?\\b(NaN|Infinity)\\b", "null").getBytes(ISO_8859_1)))) {
            json.nextToken();
            JsonStreams.eachItem(json, items::add);
        } catch (StreamConstraintsException tooDeep) {
            return false;
        } catch (IOException cut) {
            // The items before the end of the head are enough.
        }
        return items.isEmpty()
                ? head.length() > USUAL_ITEM_BYTES && !head.contains("\"stageId\"")
                : items.stream()
                        .noneMatch(item ->
                                Stream.of("quantiles", "stageId", "taskId").anyMatch(item::has)
                                        || TableColumn.isHeader(fields(item).stream()
                                                .map(Map.Entry::getKey)
                                                .toList()));
    }

    private static void sparkTask(JsonNode task, String stage, TableRows rows, String place) {
        JsonNode read = task.path("taskMetrics").path("shuffleReadMetrics");
        JsonNode partition = task.path("partitionId").asInt(-1) >= 0 ? task.path("partitionId") : task.path("index");
        JsonNode millis = task.has("duration")
                ? task.path("duration")
                : task.path("taskMetrics").path("executorRunTime");
        long bytes = read.path("localBytesRead").asLong()
                + read.path("remoteBytesRead").asLong();
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put("stage", stage);
        cells.put("index", text(partition));
        cells.put("attempt", task.path("attempt").asText("0"));
        cells.put("status", text(task.path("status")));
        cells.put("host", text(task.path("host")));
        cells.put("launchTime", text(task.path("launchTime")));
        cells.put("durationMillis", text(millis));
        cells.put("records", text(read.path("recordsRead")));
        cells.put("bytes", read.isObject() ? Long.toString(bytes) : "");
        rows.add(List.copyOf(cells.keySet()), List.copyOf(cells.values()), place);
    }

    private static void summary(JsonNode reply, QuantileRows quantiles, String place) {
        List<Double> asked =
                reply.path("quantiles").valueStream().map(JsonNode::asDouble).toList();
        if (!asked.containsAll(QUARTILES)) {
            throw new UserException(
                    place
                            + ": these quantiles lack the least or the heaviest task. Ask again, with taskSummary?quantiles=0,0.25,0.5,0.75,1.");
        }
        JsonNode read = reply.path("shuffleReadMetrics");
        BiConsumer<TableColumn, JsonNode> put = (metric, figures) -> {
            if (figures.size() == asked.size()) {
                int unit = metric == TableColumn.SECONDS ? 1000 : 1;
                double[] five = QUARTILES.stream()
                        .mapToDouble(share -> figures.get(asked.indexOf(share)).asDouble() / unit)
                        .toArray();
                quantiles.put(metric, five, place);
            }
        };
        put.accept(TableColumn.SECONDS, reply.has("duration") ? reply.path("duration") : reply.path("executorRunTime"));
        put.accept(TableColumn.RECORDS, read.path("readRecords"));
        put.accept(TableColumn.BYTES, read.path("readBytes"));
    }

    /** Returns the fields of an item of a user's own table. Its counters may be its own fields or a nested object's. */
    private static List<Map.Entry<String, JsonNode>> fields(JsonNode item) {
        return item.propertyStream()
                .flatMap(field -> field.getValue().isObject()
                                && !OTHER_METRICS
                                        .matcher(field.getKey().replace("mapreduce", ""))
                                        .matches()
                        ? field.getValue().propertyStream()
                        : Stream.of(field))
                .toList();
    }

    private static void typed(JsonNode item, TableRows rows, String place) {
        List<Map.Entry<String, JsonNode>> fields = fields(item);
        List<String> names = fields.stream().map(Map.Entry::getKey).toList();
        if (rows.rows() > 0 || TableColumn.isHeader(names)) {
            rows.add(
                    names,
                    fields.stream()
                            .map(Map.Entry::getValue)
                            .map(JsonTableReader::text)
                            .toList(),
                    place);
        }
    }

    /** Returns a value as text. Three decimals get a fourth 0, so that 1.234 can't be taken for thousands. */
    private static String text(JsonNode value) {
        if (!value.isFloatingPointNumber() || !Double.isFinite(value.asDouble())) {
            return value.isNull() ? "" : value.asText().strip();
        }
        BigDecimal number = value.decimalValue().stripTrailingZeros();
        return number.toPlainString() + (number.scale() == 3 ? "0" : "");
    }
}
