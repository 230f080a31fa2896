package io.skewscope.history.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks large JSON a piece at a time, so that only one task is held as a tree at once. */
public final class JsonStreams {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private JsonStreams() {}

    public static JsonParser parser(InputStream in) throws IOException {
        return MAPPER.createParser(in);
    }

    /** Reads the value at the parser's current token as a tree. */
    public static JsonNode tree(JsonParser json) throws IOException {
        return MAPPER.readTree(json);
    }

    public static JsonNode tree(String json) throws IOException {
        return MAPPER.readTree(json);
    }

    /**
     * Passes each item of the parser's current value to the action. The history server writes a single item without an
     * array, and an empty list as "".
     */
    public static void eachItem(JsonParser json, Consumer<JsonNode> action) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            action.accept(tree(json));
        } else if (json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                action.accept(tree(json));
            }
        }
    }

    public static Stream<JsonNode> items(JsonNode value) {
        return value.isObject() ? Stream.of(value) : value.valueStream();
    }

    public static double time(JsonNode parent, String field) {
        return AttemptBuilder.time(parent.path(field).asLong());
    }

    public static @Nullable String text(JsonNode parent, String field) {
        return parent.path(field).textValue();
    }

    /** Returns the object that the JSON describes, without fields that its class lacks, or empty if it describes none. */
    public static <T> Optional<T> bound(JsonNode json, Class<T> type) {
        try {
            return Optional.ofNullable(
                    json.isObject()
                            ? MAPPER.reader()
                                    .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                                    .treeToValue(json, type)
                            : null);
        } catch (JsonProcessingException unsound) {
            return Optional.empty();
        }
    }
}
