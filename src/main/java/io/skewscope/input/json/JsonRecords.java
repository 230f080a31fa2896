package io.skewscope.input.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.RewrittenStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Rewrites JSON whose records span lines or lie in an array, so that each is on a line of its own. */
final class JsonRecords extends RewrittenStream {

    private final String name;
    private final @Nullable String listField;
    private @Nullable JsonParser parser;
    private boolean ended;

    JsonRecords(InputStream in, String name, @Nullable String listField) {
        super(in);

        this.name = name;
        this.listField = listField;
    }

    @Override
    protected byte @Nullable [] next() throws IOException {
        if (ended) {
            return null;
        }
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        JsonParser json = parser == null
                ? JsonLinesTable.Jackson.JSON
                        .rebuild()
                        .enable(
                                JsonReadFeature.ALLOW_JAVA_COMMENTS,
                                JsonReadFeature.ALLOW_YAML_COMMENTS,
                                JsonReadFeature.ALLOW_TRAILING_COMMA)
                        .build()
                        .createParser(in)
                : parser;
        parser = json;
        try (JsonGenerator out =
                JsonLinesTable.Jackson.JSON.createGenerator(lines).setRootValueSeparator(null)) {
            while (!ended && lines.size() < Chunker.CHUNK_BYTES) {
                JsonToken token = json.nextToken();
                ended = token == null;
                if (!ended && startsRecord(json)) {
                    copy(json, out, lines);
                }
            }
        } catch (StreamConstraintsException e) {
            throw new UserException(
                    name + ":" + json.currentLocation().getLineNr() + ": it passes a limit: "
                            + JsonLinesTable.JSON_LIMITS + ".",
                    e);
        } catch (JsonProcessingException e) {
            throw new UserException(
                    Message.of(
                            "%s:%s: the JSON is cut or broken here: %s. Correct it or, if it is not UTF-8, pass %s.",
                            name,
                            json.currentLocation().getLineNr(),
                            Printable.quoted(e.getOriginalMessage(), 80),
                            Setting.ENCODING),
                    e);
        }
        return lines.toByteArray();
    }

    /** Returns whether the current token starts a record. Any other is part of what holds the records. */
    private boolean startsRecord(JsonParser json) {
        JsonToken token = json.currentToken();
        JsonStreamContext around =
                token.isStructStart() ? json.getParsingContext().getParent() : json.getParsingContext();
        if (token.isStructEnd() || token == JsonToken.FIELD_NAME) {
            return false;
        }
        return listField == null
                ? !(around.inRoot() && token == JsonToken.START_ARRAY)
                : around.inArray()
                        && around.getNestingDepth() == 2
                        && listField.equals(around.getParent().getCurrentName());
    }

    /** Copies a value with its numbers as they are spelled. */
    private static void copy(JsonParser json, JsonGenerator out, ByteArrayOutputStream lines) throws IOException {
        int depth = 0;
        do {
            JsonToken token = depth == 0 ? json.currentToken() : json.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token.isNumeric()) {
                out.writeNumber(json.getText());
            } else {
                out.copyCurrentEvent(json);
            }
            if (lines.size() > Chunker.CHUNK_BYTES + Chunker.MAX_RECORD_BYTES) {
                throw new IOException("a record is longer than the limit of 32 MiB");
            }
        } while (depth > 0);
        out.writeRaw('\n');
    }
}
