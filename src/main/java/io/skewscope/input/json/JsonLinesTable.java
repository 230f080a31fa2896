package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.FolderColumns;
import io.skewscope.input.row.Row;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.LineTable;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SeenTypes;
import io.skewscope.key.Totals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line. A dotted name such as {@code user.id} reaches into nested objects. */
public class JsonLinesTable extends LineTable {
    /** Holds Jackson's factory, so that Jackson is loaded only when a line needs it. */
    public static final class Jackson {
        public static final JsonFactory JSON = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .build();

        private Jackson() {}
    }

    /** Describes Jackson's own limits, for error messages. */
    public static final String JSON_LIMITS =
            "JSON may nest 1,000 levels deep, with 1,000 digits in a number and 50,000 characters in a name";

    private static final int HEAD_BYTES = 4096;
    private static final Pattern WHOLE_FIELD = Pattern.compile("\"([^\"]+)\"\\s*:\\s*\\d+\\s*[,}]");

    private final List<String> columns;
    private final byte[][] paths;

    /** The cells that a dotted name is, or leads to. */
    private final Map<String, List<Integer>> cellsAt = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Each cell's own index, or -1 if it comes from a folder's name. */
    private final int[] columnOfCell;

    private final List<Constant> constants;
    private final boolean scansPaths;
    private final Selection selection;
    private final Optional<CountColumn> countColumn;
    private final boolean missingIsNull;
    private final Set<String> everFound = ConcurrentHashMap.newKeySet();
    private volatile boolean foundAll;

    public JsonLinesTable(Content content, InputRequest request) throws IOException {
        this(content.head(HEAD_BYTES).stripLeading().lines().findFirst().orElse(""), content, request);
    }

    private JsonLinesTable(String firstLine, Content content, InputRequest request) throws IOException {
        super(content, Chunker.MAX_RECORD_BYTES, 1);
        selection = request.selection();
        countColumn = CountColumn.among(
                WHOLE_FIELD
                        .matcher(firstLine)
                        .results()
                        .map(field -> field.group(1))
                        .toList(),
                selection);
        columns = selection.columns().stream().map(String::strip).toList();
        paths = columns.stream().map(column -> column.getBytes(UTF_8)).toArray(byte[][]::new);
        for (int cell = 0; cell < columns.size(); cell++) {
            String column = columns.get(cell);
            for (int end = column.length(); end >= 0; end = column.lastIndexOf('.', end - 1)) {
                cellsAt.computeIfAbsent(column.substring(0, end), any -> new ArrayList<>())
                        .add(cell);
            }
        }
        FolderColumns folders = new FolderColumns(content.source().location());
        columnOfCell = IntStream.range(0, paths.length)
                .map(cell -> folders.find(columns.get(cell)).isPresent()
                                && !Strings.CI.contains(firstLine, '"' + columns.get(cell) + '"')
                        ? -1
                        : cell)
                .toArray();
        constants = folders.constants(columns, columnOfCell);
        constants.forEach(constant -> everFound.add(columns.get(constant.cell())));
        scansPaths =
                paths.length <= JsonScanner.MOST_COLUMNS && columns.stream().allMatch(StringUtils::isAsciiPrintable);
        missingIsNull = request.text().has(TextOptions.Flag.MISSING_AS_NULL);
        if (selection.keys().isEmpty()) {
            throw NoKeyNamed.amongFields(name(), folders.after(JsonFields.in(content.head(JsonFields.HEAD_BYTES))));
        }
    }

    @Override
    public KeySchema schema() {
        return new KeySchema(selection.keys(), List.of(), List.of(), true);
    }

    @Override
    protected Shortcut shortcut(byte[] bytes, RowMapper mapper) {
        return scansPaths
                ? new JsonScanner(bytes, mapper, paths, columnOfCell, () -> foundAll = true)
                : super.shortcut(bytes, mapper);
    }

    @Override
    protected void parseLine(Key text, long line, RowMapper mapper) throws IOException {
        Fields fields = new Fields(mapper.row);
        try (JsonParser json = Jackson.JSON.createParser(text.array(), text.offset(), text.length())) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new BadRow("the line is not a JSON object");
            }
            fields.read(json, "");
            if (json.nextToken() != null) {
                throw new BadRow("the line holds more than one JSON value");
            }
            fields.requireAll();
        } catch (BadRow e) {
            mapper.bad(line, e.reason());
            return;
        } catch (StreamConstraintsException e) {
            mapper.bad(line, Message.of("the line passes a limit: %s", JSON_LIMITS));
            return;
        } catch (IOException e) {
            mapper.bad(
                    line,
                    text.isUtf8()
                            ? Message.of(
                                    "%s is not one whole JSON object, as JSON Lines has on each line",
                                    Printable.quoted(text.text(), 40))
                            : Message.of("the line is not valid UTF-8; name its encoding with %s", Setting.ENCODING));
            return;
        }
        Arrays.setAll(mapper.seenTypes, cell -> mapper.seenTypes[cell] | fields.kinds[cell]);
        mapper.row.set(mapper.row.whole, text);
        mapper.map(line);
    }

    @Override
    public List<Constant> constants() {
        return constants;
    }

    @Override
    public List<String> fieldsFound() {
        return missingIsNull && foundAll ? columns : List.copyOf(everFound);
    }

    @Override
    public Optional<CountColumn> countColumn() {
        return countColumn;
    }

    /** Returns the table's totals. With a key pattern they mark the keys as text, whatever the field's JSON type. */
    @Override
    public Totals finish() {
        return selection.keyPattern() == null ? Totals.NONE : super.finish();
    }

    private static SeenTypes.Kind kind(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case VALUE_NUMBER_INT ->
                json.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? SeenTypes.Kind.HUGE : SeenTypes.Kind.WHOLE;
            case VALUE_NUMBER_FLOAT -> SeenTypes.Kind.FRACTION;
            case VALUE_TRUE, VALUE_FALSE -> SeenTypes.Kind.TRUTH;
            default -> SeenTypes.Kind.TEXT;
        };
    }

    /** Reads the selected fields of one line. */
    private final class Fields {
        private final Row row;
        final int[] kinds = new int[columns.size()];
        private final List<String> seen = new ArrayList<>();
        private final @Nullable String[] foundAs = new String[columns.size()];

        Fields(Row row) {
            this.row = row;
        }

        void read(JsonParser json, String prefix) throws IOException {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                String path = prefix.isEmpty() ? name.strip() : prefix + name.strip();
                JsonToken token = json.nextToken();
                seen.add(path);
                boolean leadsOn = false;
                for (int cell : cellsAt.getOrDefault(path, List.of())) {
                    String column = columns.get(cell);
                    boolean below = column.length() > path.length();
                    // A field whose name matches exactly wins over one that differs in case.
                    boolean named =
                            column.equals(path) || (column.equalsIgnoreCase(path) && !column.equals(foundAs[cell]));
                    if (named || (below && token == JsonToken.VALUE_NULL)) {
                        take(cell, path, json);
                    }
                    leadsOn |= below;
                }
                if (leadsOn && token == JsonToken.START_OBJECT) {
                    read(json, path + ".");
                } else {
                    json.skipChildren();
                }
            }
        }

        private void take(int cell, String path, JsonParser json) throws IOException {
            if (json.currentToken().isStructStart()) {
                throw new BadRow("the field " + Printable.quoted(path)
                        + " is an object or an array; name a field inside it, as in a.b");
            }
            row.set(cell, json.currentToken() == JsonToken.VALUE_NULL ? null : Key.of(json.getText()));
            foundAs[cell] = path;
            kinds[cell] |=
                    json.currentToken() == JsonToken.VALUE_NULL ? 0 : kind(json).bit();
        }

        void requireAll() {
            for (int cell = 0; cell < columns.size(); cell++) {
                if (foundAs[cell] == null && !missingIsNull && columnOfCell[cell] >= 0) {
                    throw new BadRow(
                            "no field %s; found %s (if nulls are left out, pass %s)",
                            Printable.quoted(columns.get(cell)), Printable.list(seen), Setting.MISSING_AS_NULL);
                } else if (foundAs[cell] == null) {
                    row.set(cell, null);
                } else if (missingIsNull) {
                    everFound.add(columns.get(cell));
                }
            }
        }
    }
}
