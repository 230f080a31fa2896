package io.skewscope.input.profile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.json.JsonLinesTable;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.Row;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.row.Table;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.LineTable;
import io.skewscope.key.Cells;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.Totals;
import io.skewscope.key.count.PlacedKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A saved profile. Any damage is an error, since a line stands for any number of records. */
public final class ProfileTable extends LineTable {
    /** JSON may need six bytes to escape one byte of a key. */
    private static final int MAX_LINE_BYTES = 7 * Chunker.MAX_RECORD_BYTES;

    static final String REMAKE = " Copy it again, or make it anew with `skewscope profile`.";

    private final ProfileHeader header;

    private final JsonNode headerJson;
    private final Map<RowMapper, Checksum> checksums = new ConcurrentHashMap<>();
    private final LongAdder keys = new LongAdder();
    private final LongAdder records = new LongAdder();

    private ProfileTable(Content content, JsonNode headerJson, ProfileHeader header) {
        super(content, MAX_LINE_BYTES, 2);
        this.header = header;
        this.headerJson = headerJson;
    }

    public static Table open(Content content, Selection selection) throws IOException {
        String name = content.source().name();
        String head = content.head(LayoutFinder.HEAD_BYTES);
        if (head.indexOf('\n') < 0) {
            // A job's header has counts for each of up to a million reducers.
            head = content.head(Chunker.MAX_RECORD_BYTES);
        }
        int end = head.indexOf('\n') < 0 ? head.length() : head.indexOf('\n') + 1;
        JsonNode json = HeaderReader.versioned(content.stream().readNBytes(end), name);
        if (json.path("formatVersion").asInt() == ProfileHeader.QUERY_FORMAT_VERSION) {
            return QueryTable.read(content, json);
        }
        ProfileHeader header = HeaderReader.header(json, name);
        List<String> columns = header.schema().columns();
        List<String> wanted = selection.keys();
        boolean sameKey = wanted.isEmpty()
                || (wanted.size() == columns.size()
                        && IntStream.range(0, wanted.size())
                                .allMatch(at -> Columns.isSameName(columns.get(at), wanted.get(at))));
        if (!sameKey
                || selection.keyPattern() != null
                || selection.columns().size() > selection.keys().size()) {
            throw new UserException(
                    "%s: this profile holds counts by %s and no other columns. Leave out %s, %s, %s, %s and %s, or"
                            + " profile the data again with them.",
                    name,
                    Printable.list(columns),
                    Setting.KEY,
                    Setting.KEY_PATTERN,
                    Setting.VALUE,
                    Setting.COUNT,
                    Setting.BYTES);
        }
        return new ProfileTable(content, json, header);
    }

    public Optional<SavedJob> job() {
        return Optional.ofNullable(header.job());
    }

    @Override
    public KeySchema schema() {
        return header.schema();
    }

    @Override
    protected void blankLine(RowMapper mapper) {}

    @Override
    protected void parseLine(Key text, long line, RowMapper mapper) {
        long count = 0;
        long valueBytes = RowMapper.UNKNOWN;
        boolean hasKey = false;
        SavedJob job = header.job();
        Placing placing = job == null ? null : new Placing(job);
        try (JsonParser json = JsonLinesTable.Jackson.JSON.createParser(text.array(), text.offset(), text.length())) {
            require(json.nextToken() == JsonToken.START_OBJECT);
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                JsonToken token = json.nextToken();
                if (field.equals("key")) {
                    cells(json, mapper.row);
                    hasKey = true;
                } else if (field.equals("records")) {
                    count = json.getLongValue();
                } else if (field.equals("valueBytes") && token != JsonToken.VALUE_NULL) {
                    valueBytes = json.getLongValue();
                    require(valueBytes >= 0);
                } else if (placing == null || !placing.reads(field, json)) {
                    json.skipChildren();
                }
            }
            require(hasKey && count > 0 && count <= TypedNumbers.MAX_WHOLE && json.nextToken() == null);
            if (placing != null) {
                mapper.row.set(0, placing.of(mapper.row.get(0)));
            }
        } catch (IOException e) {
            throw mapper.fatal(
                    line,
                    Message.plain(
                            ProfileHeader.starts(text.text())
                                    ? "a second profile starts here. Pass them as separate files."
                                    : "the profile is cut or damaged here." + REMAKE));
        }
        keys.increment();
        checksums
                .computeIfAbsent(mapper, any -> new Checksum(true))
                .visit(placing != null ? requireNonNull(mapper.row.get(0)) : packed(mapper.row), count, valueBytes);
        records.add(placing != null && placing.partition == PlacedKey.BEFORE_COMBINING ? 0 : count);
        mapper.row.set(mapper.row.whole, null);
        mapper.mapCounted(line, count, valueBytes);
    }

    /** Reads the extra fields on a line of a job's profile, and combines them with the key into a {@link PlacedKey}. */
    private static final class Placing {
        private final SavedJob job;
        private int partition = PlacedKey.FAILED;
        private long group = -1;
        private @Nullable Key serialized;

        Placing(SavedJob job) {
            this.job = job;
        }

        boolean reads(String field, JsonParser json) throws IOException {
            switch (field) {
                case "partition" ->
                    partition = json.currentToken() == JsonToken.VALUE_NULL
                            ? PlacedKey.BEFORE_COMBINING
                            : json.getIntValue();
                case "group" -> group = json.getLongValue();
                case "serialized" -> serialized = Key.of(json.getBinaryValue());
                default -> {
                    return false;
                }
            }
            return true;
        }

        Key of(@Nullable Key cell) throws IOException {
            require(cell != null
                    && (partition == PlacedKey.BEFORE_COMBINING
                            || (partition >= 0 && partition < job.run().reducers())));
            require(!job.hasGroups() || (group >= 0 && serialized != null));
            Key key = requireNonNull(cell);
            return new PlacedKey(
                            job.hasGroups() ? Group.of(group, requireNonNull(serialized), key.text()) : key, partition)
                    .packed();
        }
    }

    private void cells(JsonParser json, Row row) throws IOException {
        require(json.currentToken() == JsonToken.START_ARRAY);
        for (int cell = 0; cell < header.schema().columns().size(); cell++) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_OBJECT) {
                require("base64".equals(json.nextFieldName()) && json.nextToken() == JsonToken.VALUE_STRING);
                row.set(cell, Key.of(json.getBinaryValue()));
                require(json.nextToken() == JsonToken.END_OBJECT);
            } else {
                require(token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NULL);
                row.set(cell, token == JsonToken.VALUE_NULL ? null : Key.of(json.getText()));
            }
        }
        require(json.nextToken() == JsonToken.END_ARRAY);
    }

    private Key packed(Row row) {
        List<@Nullable Key> cells = new ArrayList<>();
        while (cells.size() < header.schema().columns().size()) {
            cells.add(row.get(cells.size()));
        }
        return Cells.pack(cells);
    }

    static void require(boolean wellFormed) throws IOException {
        if (!wellFormed) {
            throw new IOException("not a line of a profile");
        }
    }

    @Override
    public Totals finish() {
        Totals stated = header.totals();
        long lines = job().map(SavedJob::lines).orElse(header.distinctKeys());
        if (keys.sum() != lines || records.sum() != stated.records()) {
            throw new UserException(name() + ": the profile is cut or was edited: it has " + Figures.exact(keys.sum())
                    + " of "
                    + Figures.exact(lines) + " keys and " + Figures.exact(records.sum()) + " of "
                    + Figures.exact(stated.records()) + " records." + REMAKE);
        }
        Checksum.verify(
                name(),
                headerJson,
                checksums.values().stream().mapToLong(Checksum::sum).sum());
        return new Totals(0, stated.dataBytes(), true, stated.skippedRows(), stated.emptyRows(), stated.seen());
    }

    @Override
    public List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();

        long skipped = header.totals().skippedRows();
        if (skipped > 0) {
            warnings.add(Warning.of("%s was made without %s.", name(), Figures.count((double) skipped, "bad row")));
        }
        return warnings;
    }
}
