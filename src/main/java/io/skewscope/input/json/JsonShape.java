package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Source;
import io.skewscope.input.request.InputRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a JSON text holds its records.
 *
 * @param isLines whether each is on a line of its own. Otherwise they follow each other or lie in an array.
 * @param listField the field that holds the array, if the text is one object
 */
public record JsonShape(boolean isLines, @Nullable String listField) {
    public static final JsonShape LINES = new JsonShape(true, null);
    private static final JsonShape VALUES = new JsonShape(false, null);
    private static final int LINES_SAMPLED = 10;

    /** A comment or a code fence may come first, and is later reported as a bad row. */
    private static final Pattern START =
            Pattern.compile("((#|//|```).*\\R)?\\{\\s*[\"}]|\\[\\s*(\\{\\s*[\"}]|\\[\\s*[-\\d\"\\[ntf]|]\\s*$)");

    public static boolean starts(String head) {
        return START.matcher(head).lookingAt();
    }

    /** Finds the shape from the start of a text that {@link #starts} as JSON, and has one char for each byte. */
    public static JsonShape of(String head, Source file, InputRequest request) {
        List<String> lines = head.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .limit(LINES_SAMPLED)
                .toList();
        long whole = lines.stream()
                .filter(line -> line.startsWith("{") && line.endsWith("}"))
                .count();
        if (lines.size() > 1
                && 2 * whole >= lines.size()
                && !lines.get(0).endsWith("[")
                && !lines.get(0).startsWith("[")) {
            return LINES;
        }
        if (lines.get(0).startsWith("[")) {
            if (head.stripLeading().substring(1).stripLeading().startsWith("[")) {
                throw noRecords(file);
            }
            return VALUES;
        }
        JsonShape plain = whole == lines.size() ? LINES : VALUES;
        Document first = new Document();
        try (JsonParser json = JsonLinesTable.Jackson.JSON.createParser(head.getBytes(ISO_8859_1))) {
            first.read(json);
            if (json.nextToken() != null) {
                return VALUES;
            }
        } catch (IOException cutOrBad) {
            if (head.length() < JsonFields.HEAD_BYTES) {
                return plain;
            }
        }
        // Among several files, one object may well be one record.
        boolean isAlone =
                request.paths().equals(List.of(file.name())) || request.paths().equals(List.of("-"));
        if (isAlone && !first.listBytes.isEmpty()) {
            return new JsonShape(
                    false,
                    Collections.max(first.listBytes.entrySet(), Map.Entry.comparingByValue())
                            .getKey());
        }
        if (first.isByColumn()
                && (isAlone || head.contains("{\"0\":"))
                && request.selection().keys().stream().noneMatch(key -> key.contains("."))) {
            throw noRecords(file);
        }
        return head.length() < JsonFields.HEAD_BYTES ? plain : VALUES;
    }

    private static UserException noRecords(Source file) {
        return new UserException(
                file.name()
                        + ": this JSON holds no list of records. If pandas wrote it, use to_json(orient=\"records\", lines=True).");
    }

    /** What the fields of the first object hold. */
    private static final class Document {
        /** The size of each field that is a list of several objects. */
        final Map<String, Long> listBytes = new LinkedHashMap<>();

        private boolean hasScalar;
        private boolean hasSeveralValues;

        void read(JsonParser json) throws IOException {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonToken kind = json.nextToken();
                long start = json.currentTokenLocation().getByteOffset();
                hasScalar |= kind.isScalarValue();
                for (int values = 1; kind.isStructStart() && !json.nextToken().isStructEnd(); values++) {
                    JsonToken value = kind == JsonToken.START_OBJECT ? json.nextToken() : json.currentToken();
                    json.skipChildren();
                    hasSeveralValues |= values > 1;
                    if (values > 1 && kind == JsonToken.START_ARRAY && value == JsonToken.START_OBJECT) {
                        listBytes.put(name, json.currentLocation().getByteOffset() - start);
                    }
                }
            }
        }

        /** Returns whether it could be a table by columns or by row numbers, as pandas writes one by default. */
        boolean isByColumn() {
            return !hasScalar && hasSeveralValues;
        }
    }
}
