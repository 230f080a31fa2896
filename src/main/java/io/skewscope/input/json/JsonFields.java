package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists the fields of JSON Lines that could be a key, from the file's first lines. */
final class JsonFields {
    static final int HEAD_BYTES = 1 << 20;

    private JsonFields() {}

    /** Takes one char for each byte. Nested fields get dotted names, and a field that is ever a list is left out. */
    static List<String> in(String head) {
        Map<String, Boolean> isScalar = new LinkedHashMap<>();
        head.lines().forEach(line -> {
            try (JsonParser json = JsonLinesTable.Jackson.JSON.createParser(line.getBytes(ISO_8859_1))) {
                if (json.nextToken() == JsonToken.START_OBJECT) {
                    add(json, "", isScalar);
                }
            } catch (IOException cutOrBad) {
                // The head may end inside a line, and a bad line is reported when the rows are read.
            }
        });
        return isScalar.keySet().stream()
                .filter(name -> isScalar.getOrDefault(name, false))
                .toList();
    }

    private static void add(JsonParser json, String prefix, Map<String, Boolean> isScalar) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            isScalar.merge(prefix + name.strip(), value.isScalarValue(), Boolean::logicalAnd);
            if (value == JsonToken.START_OBJECT) {
                add(json, prefix + name.strip() + ".", isScalar);
            }
            json.skipChildren();
        }
    }
}
