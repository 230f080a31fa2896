package io.skewscope.input.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.skewscope.key.Cells;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.bytes.Words;
import io.skewscope.key.count.PlacedKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Renders keys as the lines of a profile, into a buffer. Plain ASCII keys are written directly, and all others are
 * escaped by the JSON library.
 */
final class KeyLines implements KeyVisitor {
    private static final Fixed BEFORE_KEY = Fixed.of("{\"key\":[\"");
    private static final Fixed BEFORE_RECORDS = Fixed.of("\"],\"records\":");
    private static final Fixed BEFORE_BYTES = Fixed.of(",\"valueBytes\":");
    private static final Fixed NULL = Fixed.of("null");
    private static final int LONGEST_USUAL_KEY = 1000;
    private static final int MOST_OTHER_BYTES = 100;

    private final boolean valuesKnown;
    private final @Nullable SavedJob job;
    private final Buffer buffer = new Buffer();
    private @Nullable JsonGenerator general;

    /** ASCII text of up to 16 bytes, held in two longs so that writing it needs no call to copy an array. */
    private record Fixed(long low, long high, int length) {
        static Fixed of(String text) {
            byte[] bytes = Arrays.copyOf(text.getBytes(UTF_8), 2 * Long.BYTES);
            return new Fixed(Words.at(bytes, 0), Words.at(bytes, Long.BYTES), text.length());
        }
    }

    /** A buffer that exposes its array for writing in place. */
    private static final class Buffer extends ByteArrayOutputStream {
        byte[] withRoom(int more) {
            buf = buf.length - count < more ? Arrays.copyOf(buf, 2 * count + more) : buf;
            return buf;
        }

        int end() {
            return count;
        }

        void endAt(int end) {
            count = end;
        }
    }

    KeyLines(ProfileHeader header) {
        valuesKnown = header.totals().valuesKnown();
        job = header.job();
    }

    void moveTo(OutputStream out) {
        try {
            buffer.writeTo(out);
            buffer.reset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void visit(Key key, long records, long valueBytes) {
        if (job != null || key.length() > LONGEST_USUAL_KEY || !usual(key, records, valueBytes)) {
            Failable.run(() -> general(key, records, valueBytes));
        }
    }

    /** Writes the line if the key is printable ASCII that needs no escape, and returns whether it did. */
    private boolean usual(Key key, long records, long valueBytes) {
        byte[] out = buffer.withRoom(key.length() + MOST_OTHER_BYTES);
        int at = put(BEFORE_KEY, out, buffer.end());
        for (int index = 0; index < key.length(); index++) {
            byte letter = key.at(index);
            if (letter < ' ' || letter == '"' || letter == '\\') {
                return false;
            }
            out[at++] = letter;
        }
        at = put(BEFORE_BYTES, out, NumberOutput.outputLong(records, out, put(BEFORE_RECORDS, out, at)));
        at = valuesKnown ? NumberOutput.outputLong(valueBytes, out, at) : put(NULL, out, at);
        out[at] = '}';
        out[at + 1] = '\n';
        buffer.endAt(at + 2);
        return true;
    }

    private static int put(Fixed text, byte[] out, int at) {
        Words.put(out, at, text.low);
        Words.put(out, at + Long.BYTES, text.high);
        return at + text.length;
    }

    private void general(Key key, long records, long valueBytes) throws IOException {
        JsonGenerator json = general != null
                ? general
                : new JsonFactory().setRootValueSeparator("").createGenerator(buffer);
        general = json;
        json.writeStartObject();
        if (job == null) {
            key(key, json);
        } else {
            placed(PlacedKey.unpack(key), job, json);
        }
        json.writeNumberField("records", records);
        json.writeObjectField("valueBytes", valuesKnown ? valueBytes : null);
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
    }

    private static void key(Key cells, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("key");
        for (Key cell : Cells.unpack(cells)) {
            if (cell == null) {
                json.writeNull();
            } else if (cell.isUtf8()) {
                json.writeString(cell.text());
            } else {
                json.writeStartObject();
                json.writeBinaryField("base64", cell.toBytes());
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    private static void placed(PlacedKey placed, SavedJob saved, JsonGenerator json) throws IOException {
        Key key = placed.key();
        key(Cells.pack(List.of(saved.hasGroups() ? Key.of(Group.text(key)) : key)), json);
        if (saved.hasGroups()) {
            json.writeNumberField("group", Group.number(key));
            json.writeBinaryField("serialized", Group.firstKey(key).toBytes());
        }
        int partition = placed.partition();
        json.writeObjectField("partition", partition == PlacedKey.BEFORE_COMBINING ? null : partition);
    }
}
