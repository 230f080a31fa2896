package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Printable;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.Guess;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.FolderColumns;
import io.skewscope.input.row.Row;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.LineTable;
import io.skewscope.input.typed.TypedColumns;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SeenTypes;
import io.skewscope.key.Totals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line. A dotted name such as {@code user.id} reaches into nested objects. */
public class JsonLinesTable extends LineTable {
    /** Holds Jackson's factory, so that Jackson is loaded only when a line needs it. */
    public static final class Jackson {
        public static final JsonFactory JSON = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .build();

        private Jackson() {}
    }

    /** Describes Jackson's own limits, for error messages. */
    public static final String JSON_LIMITS =
            "JSON may nest 1,000 levels deep, with 1,000 digits in a number and 50,000 characters in a name";

    /** So much of the file shows whether a field may hold counts. */
    private static final int SAMPLED_BYTES = 16 << 10;

    private final List<String> columns;
    private final byte[][] paths;

    /** The cells that a dotted name is, or leads to. */
    private final Map<String, List<Integer>> cellsAt = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Each cell's own index, or -1 if it comes from a folder's name. */
    private final int[] columnOfCell;

    private final List<Constant> constants;
    private final boolean scansPaths;
    private final Selection selection;
    private final JsonShape shape;
    private final String head;
    private final FolderColumns folders;
    private final boolean takesNested;
    private @Nullable Map<String, JsonFields> fields;
    private final boolean missingIsNull;
    private final Set<String> everFound = ConcurrentHashMap.newKeySet();
    private volatile boolean foundAll;

    public static JsonLinesTable open(Content content, InputRequest request) throws IOException {
        String head = content.head(LayoutFinder.HEAD_BYTES);
        JsonShape shape = JsonShape.of(head, content.source(), request);
        if (shape.isLines()) {
            return new JsonLinesTable(head, content, shape, request);
        }
        content.transcode(in -> new JsonRecords(in, content.source().name(), shape.listField()));
        return new JsonLinesTable(content, shape, request);
    }

    /** The content must have one record on each line by now, whatever shape it had. */
    public JsonLinesTable(Content content, JsonShape shape, InputRequest request) throws IOException {
        this(content.head(LayoutFinder.HEAD_BYTES), content, shape, request);
    }

    private JsonLinesTable(String head, Content content, JsonShape shape, InputRequest request) {
        super(content, Chunker.MAX_RECORD_BYTES, 1);
        this.head = head;
        this.shape = shape;
        selection = request.selection();
        takesNested = request.text().has(TextOptions.Flag.NESTED_AS_TEXT);
        String firstLine = new String(
                head.lines()
                        .filter(line -> !line.isBlank())
                        .findFirst()
                        .orElse("")
                        .getBytes(ISO_8859_1),
                UTF_8);
        columns = selection.columns().stream().map(String::strip).toList();
        paths = columns.stream().map(column -> column.getBytes(UTF_8)).toArray(byte[][]::new);
        for (int cell = 0; cell < columns.size(); cell++) {
            String column = columns.get(cell);
            for (int end = column.length(); end >= 0; end = column.lastIndexOf('.', end - 1)) {
                cellsAt.computeIfAbsent(column.substring(0, end), any -> new ArrayList<>())
                        .add(cell);
            }
        }
        folders = new FolderColumns(content.source());
        columnOfCell = IntStream.range(0, paths.length)
                .map(cell -> folders.find(columns.get(cell)).isPresent()
                                && !Strings.CI.contains(firstLine, '"' + columns.get(cell) + '"')
                        ? -1
                        : cell)
                .toArray();
        constants = IntStream.range(0, paths.length)
                .filter(cell -> columnOfCell[cell] < 0)
                .mapToObj(cell -> new Constant(cell, folders.value(columns.get(cell))))
                .toList();
        constants.forEach(constant -> everFound.add(columns.get(constant.cell())));
        scansPaths =
                paths.length <= JsonScanner.MOST_COLUMNS && columns.stream().allMatch(StringUtils::isAsciiPrintable);
        missingIsNull = request.text().has(TextOptions.Flag.MISSING_AS_NULL);
    }

    /** Returns the first lines, with one char for each byte. */
    public String head() {
        return head;
    }

    public FolderColumns folders() {
        return folders;
    }

    private synchronized Map<String, JsonFields> fields() {
        if (fields == null) {
            fields = new JsonFields().add(head).byName();
        }
        return fields;
    }

    @Override
    public List<String> columns() {
        return folders.after(List.copyOf(fields().keySet()));
    }

    @Override
    public CountColumn countColumn() {
        List<Map.Entry<String, JsonFields>> first = new JsonFields()
                .add(StringUtils.left(head, SAMPLED_BYTES)).byName().entrySet().stream()
                        .filter(field -> !field.getValue().isNested())
                        .toList();
        return new CountColumn(
                first.stream().map(Map.Entry::getKey).toList(),
                List.of(),
                at -> first.get(at).getValue().isWhole());
    }

    @Override
    public List<Guess> guesses() {
        return Stream.ofNullable(shape.listField())
                .map(field -> Guess.note(Message.of("The records are those in the field %s.", Printable.quoted(field))))
                .toList();
    }

    @Override
    public LongFunction<String> places() {
        return shape.isLines() ? super.places() : TypedColumns.places(name());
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
        Fields fields = new Fields(mapper.row, text);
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
        private final Key line;
        final int[] kinds = new int[columns.size()];
        private final List<String> seen = new ArrayList<>();
        private final @Nullable String[] foundAs = new String[columns.size()];

        Fields(Row row, Key line) {
            this.row = row;
            this.line = line;
        }

        void read(JsonParser json, String prefix) throws IOException {
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                String path = prefix.isEmpty() ? name.strip() : prefix + name.strip();
                JsonToken token = json.nextToken();
                int start = token.isStructStart()
                        ? (int) json.currentTokenLocation().getByteOffset()
                        : -1;
                seen.add(path);
                List<Integer> cells = cellsAt.getOrDefault(path, List.of());
                if (token == JsonToken.START_OBJECT
                        && cells.stream().anyMatch(cell -> columns.get(cell).length() > path.length())) {
                    read(json, path + ".");
                }
                json.skipChildren();
                for (int cell : cells) {
                    String column = columns.get(cell);
                    // A field whose name matches exactly wins over one that differs in case.
                    boolean named =
                            column.equals(path) || (column.equalsIgnoreCase(path) && !column.equals(foundAs[cell]));
                    if (named || (column.length() > path.length() && token == JsonToken.VALUE_NULL)) {
                        take(cell, path, json, start);
                    }
                }
            }
        }

        /** Takes the value that has just ended. An object or an array, which began at {@code start}, is taken as its text. */
        private void take(int cell, String path, JsonParser json, int start) throws IOException {
            if (start >= 0
                    && !takesNested
                    && fields().getOrDefault(path, new JsonFields()).isNested()) {
                throw new BadRow("the field " + Printable.quoted(path)
                        + " is an object or an array; name a field inside it, as in a.b");
            }
            boolean isNull = json.currentToken() == JsonToken.VALUE_NULL;
            row.set(
                    cell,
                    isNull
                            ? null
                            : start < 0
                                    ? Key.of(json.getText())
                                    : line.slice(
                                            start, (int) json.currentLocation().getByteOffset()));
            foundAs[cell] = path;
            kinds[cell] |= isNull ? 0 : kind(json).bit();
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
