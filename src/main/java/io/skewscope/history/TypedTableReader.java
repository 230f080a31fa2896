package io.skewscope.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.error.UserException;
import io.skewscope.input.SmallTable;
import io.skewscope.load.Attempt;
import io.skewscope.load.Counters;
import io.skewscope.source.Content;
import io.skewscope.text.Figures;
import io.skewscope.text.Labels;
import io.skewscope.text.Shown;
import io.skewscope.text.TypedNumbers;
import io.skewscope.text.Units;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that a user typed or exported, as CSV or a JSON array, with one row for each reducer. */
final class TypedTableReader implements DumpReader {
    /** Room for a million reducers. */
    private static final int MAX_BYTES = 128 << 20;

    /** A column, with the names that it may have once all but letters is taken out. */
    private enum Column {
        ID("partition|partitionid|reducer|reducerid|task|taskid|attempt|attemptid|taskattempt|taskattemptid"),
        RECORDS("records|inputrecords|reduceinputrecords"),
        KEYS("keys|groups|inputgroups|reduceinputgroups"),
        BYTES("bytes|shufflebytes|reduceshufflebytes"),
        SPILLS("spills|spilledrecords"),
        SECONDS("seconds|secs?|(time|duration|elapsed|elapsedtime)(s|sec|secs|seconds)?"),
        START("start|startseconds|starts"),
        FINISH("finish|finishseconds|finishs|end"),
        HOST("host|hostname|node");

        private final Pattern names;

        Column(String names) {
            this.names = Pattern.compile(names);
        }

        static Optional<Column> named(String name) {
            String letters = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
            return Arrays.stream(values())
                    .filter(column -> column.names.matcher(letters).matches())
                    .findFirst();
        }
    }

    @Override
    public boolean read(String head, Content content, Drafts drafts) throws IOException {
        String name = content.source().name();
        Rows rows = new Rows(new RunDraft(Form.TABLE, name));
        if (Pattern.compile("\\s*\\[\\s*[{\\[]").matcher(head).lookingAt()) {
            try (JsonParser json = JsonStreams.parser(content.stream())) {
                json.nextToken();
                JsonStreams.eachItem(
                        json,
                        item -> rows.addItem(
                                item, name + ":" + json.currentLocation().getLineNr()));
            }
        } else if (head.indexOf('\0') < 0) {
            SmallTable.read(content, TypedTableReader::isHeader, MAX_BYTES)
                    .ifPresent(table -> table.lines()
                            .forEach(line -> rows.add(table.names(), line.cells(), name + ":" + line.number())));
        }
        if (rows.run.tasks().isEmpty()) {
            return false;
        }
        if (rows.passedOver > 0) {
            rows.run.warnings.add(
                    name + ": passed over " + Figures.count(rows.passedOver, "row") + " of map tasks or totals.");
        }
        rows.run.cut = content.wasCut();
        drafts.add(rows.run);
        return true;
    }

    private static boolean isHeader(List<String> names) {
        Set<Column> columns =
                names.stream().flatMap(name -> Column.named(name).stream()).collect(Collectors.toSet());
        return columns.contains(Column.ID)
                && (columns.contains(Column.RECORDS)
                        || columns.contains(Column.BYTES)
                        || columns.contains(Column.SECONDS));
    }

    private static final class Rows {
        private final RunDraft run;
        private final Map<String, Optional<Column>> columnOfName = new HashMap<>();
        private int passedOver;

        Rows(RunDraft run) {
            this.run = run;
        }

        /** Counters may be fields of the item, or of an object in it. */
        void addItem(JsonNode item, String place) {
            List<Map.Entry<String, JsonNode>> fields = item.propertyStream()
                    .flatMap(field ->
                            field.getValue().isObject() ? field.getValue().propertyStream() : Stream.of(field))
                    .toList();
            List<String> names = fields.stream().map(Map.Entry::getKey).toList();
            if (!run.tasks().isEmpty() || isHeader(names)) {
                add(
                        names,
                        fields.stream()
                                .map(Map.Entry::getValue)
                                .map(value -> value.isNull()
                                        ? ""
                                        : value.isNumber()
                                                ? value.decimalValue()
                                                        .stripTrailingZeros()
                                                        .toString()
                                                : value.asText().strip())
                                .toList(),
                        place);
            }
        }

        void add(List<String> names, List<String> values, String place) {
            if (values.size() > names.size()
                    && values.subList(names.size(), values.size()).stream().anyMatch(value -> !value.isEmpty())) {
                throw new UserException(place + ": the row has " + values.size() + " fields and the header "
                        + names.size() + ". If a number has commas in it, put it in quotes or leave them out.");
            }
            Map<Column, String> cells = new EnumMap<>(Column.class);
            for (int at = 0; at < Math.min(names.size(), values.size()); at++) {
                String value = values.get(at);
                if (!value.matches("(?i)|-|n/a|null")) {
                    columnOfName
                            .computeIfAbsent(names.get(at), Column::named)
                            .ifPresent(column -> cells.putIfAbsent(column, value));
                }
            }
            String id = cells.getOrDefault(Column.ID, "");
            if (id.matches("(?i)(grand )?totals?:?|sum")
                    || TaskId.in(id).filter(task -> !task.isReduce()).isPresent()) {
                passedOver++;
                return;
            }
            TaskDraft task = run.reducer(partition(id, place));
            if (task.succeeded) {
                throw new UserException(place + ": " + Shown.quoted(id, 50)
                        + " is a reducer that has a row already. Keep one row for each: the attempt that succeeded.");
            }
            task.succeeded = true;
            task.counters = new Counters(
                    whole(cells, Column.RECORDS, place),
                    whole(cells, Column.KEYS, place),
                    whole(cells, Column.BYTES, place),
                    whole(cells, Column.SPILLS, place));
            times(task, cells, place);
        }

        private static int partition(String id, String place) {
            Matcher number = Pattern.compile("(?i)(?:reducer|partition|part-r|r)?[ _#-]?(\\d{1,9})(\\.0+)?")
                    .matcher(id);
            return TaskId.in(id)
                    .map(TaskId::number)
                    .or(() -> number.matches() ? Optional.of(Integer.parseInt(number.group(1))) : Optional.empty())
                    .orElseThrow(
                            () -> new UserException(
                                    place + ": " + Shown.quoted(id)
                                            + " is not a partition's number or a reduce task's id."
                                            + " Write it as 3 or task_1_0001_r_000003. If this is the job's data, pass it to `skewscope analyze`."));
        }

        private void times(TaskDraft task, Map<Column, String> cells, String place) {
            Double seconds = seconds(cells, Column.SECONDS, place);
            Double start = seconds(cells, Column.START, place);
            Double finish = seconds(cells, Column.FINISH, place);
            if (start != null && finish != null && finish < start) {
                throw new UserException(place + ": the task finishes before it starts. Mend the row.");
            }
            if (seconds != null || (start != null && finish != null)) {
                AttemptDraft attempt = task.attempt(0);
                attempt.start = 1000 * requireNonNullElse(start, 0.0);
                attempt.end(
                        Attempt.Outcome.SUCCEEDED,
                        seconds != null ? attempt.start + 1000 * seconds : 1000 * requireNonNull(finish));
                attempt.host = cells.get(Column.HOST);
                run.lacksStarts |= start == null;
            }
        }

        private static @Nullable Long whole(Map<Column, String> cells, Column column, String place) {
            String cell = cells.get(column);
            if (cell == null) {
                return null;
            }
            OptionalDouble size = column == Column.BYTES ? Units.bytes(cell) : OptionalDouble.empty();
            return size.isPresent()
                    ? Math.round(size.getAsDouble())
                    : TypedNumbers.whole(cell)
                            .orElseThrow(
                                    () -> new UserException(place + ": " + Shown.quoted(cell) + " is not a number of "
                                            + Labels.of(column) + ", or is ambiguous. Write it as 12000 or 12,000."));
        }

        private static @Nullable Double seconds(Map<Column, String> cells, Column column, String place) {
            String cell = cells.get(column);
            if (cell == null) {
                return null;
            }
            // Three digits after a comma are thousands, and any other number of them is a fraction.
            String pointed = cell.matches("(\\d+|\\d{1,3}(\\.\\d{3})+),(\\d{1,2}|\\d{4,})|0,\\d+")
                    ? cell.replace(".", "").replace(',', '.')
                    : cell;
            OptionalDouble plain = TypedNumbers.decimal(pointed);
            return (plain.isPresent() ? plain : Units.seconds(pointed))
                    .orElseThrow(() -> new UserException(place + ": " + Shown.quoted(cell)
                            + " is not a time in seconds. Write it as 90, 90.5 or 1m 30s."));
        }
    }
}
