package io.skewscope.input.profile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewscope.base.error.UserException;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.bytes.Words;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/**
 * A sum of CRC-32s over a profile's values. Neither the order of the lines nor a field that a later release adds
 * changes the sum.
 */
final class Checksum implements KeyVisitor {
    static final String FIELD = "checksum";

    private static final List<String> HEADER_FIELDS = List.of(
            "keyColumns",
            "keyTypes",
            "columnTypes",
            "inferredTypes",
            "realNulls",
            "dataBytes",
            "skippedRows",
            "emptyRows",
            "job",
            "query");

    private static final int COPIED_BYTES = 64;

    private final boolean valuesKnown;
    private final CRC32 crc = new CRC32();

    /** Holds a key's last bytes, followed by its record count and its value bytes, both big-endian. */
    private final byte[] last = new byte[COPIED_BYTES + 2 * Long.BYTES];

    private long sum;

    /** Creates a checksum, which only one thread may use. */
    Checksum(boolean valuesKnown) {
        this.valuesKnown = valuesKnown;
    }

    @Override
    public void visit(Key key, long records, long valueBytes) {
        crc.reset();
        // A short key takes a single CRC update, since the call costs more than processing its bytes.
        int copied = Math.min(key.length(), COPIED_BYTES);
        if (copied < key.length()) {
            crc.update(key.array(), key.offset(), key.length() - copied);
        }
        Words.copy(key.array(), key.offset() + key.length() - copied, last, 0, copied);
        Words.put(last, copied, Long.reverseBytes(records));
        Words.put(last, copied + Long.BYTES, Long.reverseBytes(valuesKnown ? valueBytes : RowMapper.UNKNOWN));
        crc.update(last, 0, copied + 2 * Long.BYTES);
        sum += crc.getValue();
    }

    void add(String json) {
        visit(Key.of(json), 0, 0);
    }

    long sum() {
        return sum;
    }

    /** Returns the value that the header's checksum field must have, given the sum for the key lines. */
    static String of(JsonNode header, long lines) {
        Checksum own = new Checksum(true);
        HEADER_FIELDS.forEach(field -> own.add(field + header.path(field)));
        return HexFormat.of().toHexDigits(own.sum + lines);
    }

    /** Fails if the checksum is wrong. A profile from the first release has no checksum, and passes. */
    static void verify(String name, JsonNode header, long lines) {
        if (header.has(FIELD) && !header.path(FIELD).asText().equals(of(header, lines))) {
            throw new UserException(
                    name + ": the profile fails its checksum, so it was changed or damaged." + ProfileTable.REMAKE);
        }
    }

    static long of(List<SavedQuery.Line> keys) throws IOException {
        Checksum lines = new Checksum(true);
        ObjectMapper mapper = new ObjectMapper();
        for (SavedQuery.Line key : keys) {
            lines.add(mapper.writeValueAsString(key));
        }
        return lines.sum;
    }
}
