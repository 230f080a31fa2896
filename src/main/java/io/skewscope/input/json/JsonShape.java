package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Source;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.request.InputRequest;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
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

    /** Matches a comment or a code fence at the start. Among lines of JSON it is later reported as a bad row. */
    private static final Pattern PREFACE = Pattern.compile("\\A(\\s*(#|//|```).*\\R){0,20}\\s*");

    private static final Pattern START =
            Pattern.compile("\\{\\s*[\"}]|\\[\\s*(\\{\\s*[\"}]|\\[\\s*[-\\d\"\\[ntf]|]\\s*$)");

    public static boolean starts(String head) {
        return START.matcher(PREFACE.matcher(head).replaceFirst("")).lookingAt();
    }

    /** Finds the shape from the start of a text that {@link #starts} as JSON, and has one char for each byte. */
    public static JsonShape of(String start, Source file, InputRequest request) {
        String head = PREFACE.matcher(start).replaceFirst("");
        boolean isCut = start.length() == LayoutFinder.HEAD_BYTES;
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
            if (head.substring(1).stripLeading().startsWith("[")) {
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
            if (!isCut) {
                return plain;
            }
        }
        List<String> keys = request.selection().keys();
        String lowered = new String(head.getBytes(ISO_8859_1), UTF_8).toLowerCase(Locale.ROOT);
        String list = first.listBytes.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
        // A key that only the object itself has makes it one record, as each file of a folder may be.
        boolean isOwnKey = keys.stream()
                .map(key -> StringUtils.substringBefore(key, '.'))
                .anyMatch(key -> first.sizes.keySet().stream().anyMatch(key::equalsIgnoreCase)
                        && StringUtils.countMatches(lowered, '"' + key.toLowerCase(Locale.ROOT) + '"') < 2);
        if (list != null && !isOwnKey) {
            return new JsonShape(false, list);
        }
        if (first.isPandas() && keys.stream().noneMatch(key -> key.contains("."))) {
            throw noRecords(file);
        }
        return isCut ? VALUES : plain;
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

        /** The number of values in each field, which is 0 for one that is no list or object. */
        final Map<String, Integer> sizes = new LinkedHashMap<>();

        void read(JsonParser json) throws IOException {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonToken kind = json.nextToken();
                long start = json.currentTokenLocation().getByteOffset();
                sizes.put(name, 0);
                for (int values = 1; kind.isStructStart() && !json.nextToken().isStructEnd(); values++) {
                    JsonToken value = kind == JsonToken.START_OBJECT ? json.nextToken() : json.currentToken();
                    json.skipChildren();
                    sizes.put(name, values);
                    if (values > 1 && kind == JsonToken.START_ARRAY && value == JsonToken.START_OBJECT) {
                        listBytes.put(name, json.currentLocation().getByteOffset() - start);
                    }
                }
            }
        }

        /** Returns whether it has the look of pandas' other layouts: columns of one length, rows by number, or their parts. */
        boolean isPandas() {
            return (Set.copyOf(sizes.values()).size() == 1
                            && sizes.values().iterator().next() > 1)
                    || sizes.keySet().containsAll(List.of("0", "1"))
                    || sizes.keySet().containsAll(List.of("columns", "data"));
        }
    }
}
