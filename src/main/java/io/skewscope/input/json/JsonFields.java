package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.input.request.Columns;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The fields of JSON objects, as the first lines of one or more files show them. */
public final class JsonFields {

    /** An object is a map of ids if it has more names than the first figure and each is rare, or more than the second. */
    private static final int FEWEST_IDS = 20;

    private static final int MOST_FIELDS = 1000;
    private static final double RARE = 0.1;

    private final Map<String, JsonFields> children = new LinkedHashMap<>();
    private final Set<JsonToken> kinds = EnumSet.noneOf(JsonToken.class);
    private long values;
    private boolean isWhole = true;

    /** Adds the objects on some lines, which have one char for each byte. */
    public JsonFields add(String head) {
        head.lines().forEach(line -> {
            try (JsonParser json = JsonLinesTable.Jackson.JSON.createParser(line.getBytes(ISO_8859_1))) {
                if (json.nextToken() == JsonToken.START_OBJECT) {
                    add(json);
                }
            } catch (IOException cutOrBad) {
                // The head may end inside a line, and a bad line is reported when the rows are read.
            }
        });
        return this;
    }

    private void add(JsonParser json) throws IOException {
        JsonToken kind = json.currentToken();
        values++;
        if (kind != JsonToken.VALUE_NULL) {
            kinds.add(kind);
            isWhole = isWhole
                    && kind.isScalarValue()
                    && TypedNumbers.whole(json.getText()).isPresent();
        }
        while (kind == JsonToken.START_OBJECT && json.nextFieldName() != null) {
            String name = json.currentName().strip();
            json.nextToken();
            (children.size() > Columns.MOST
                            ? new JsonFields()
                            : children.computeIfAbsent(name, any -> new JsonFields()))
                    .add(json);
        }
        json.skipChildren();
    }

    /** Returns the fields by their dotted names. A map of ids is one field. */
    public Map<String, JsonFields> byName() {
        Map<String, JsonFields> all = new LinkedHashMap<>();
        children.forEach((name, field) -> {
            all.put(name, field);
            if (!field.isMap()) {
                field.byName().forEach((inner, deeper) -> all.put(name + "." + inner, deeper));
            }
        });
        return all;
    }

    private boolean isMap() {
        double seen = (double)
                children.values().stream().mapToLong(field -> field.values).sum();
        return children.size() > MOST_FIELDS
                || (children.size() > FEWEST_IDS && seen < RARE * values * children.size());
    }

    /** Returns whether the field is always a list or always a struct. One that is only sometimes so is text, as in Spark. */
    public boolean isNested() {
        return kinds.size() == 1 && kinds.iterator().next().isStructStart() && !isMap();
    }

    boolean isWhole() {
        return isWhole && !kinds.isEmpty();
    }
}
