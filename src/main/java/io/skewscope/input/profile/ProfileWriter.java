package io.skewscope.input.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdOutputStream;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SortedKeys;
import io.skewscope.key.Totals;
import io.skewscope.key.TypeName;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a profile: a header, then each key as it was spelled. The format is in {@code docs/profiles.md}. */
public final class ProfileWriter {
    private ProfileWriter() {}

    /** Writes the profile and closes the stream. The file name's extension selects the compression. */
    public static void write(OutputStream file, String fileName, ProfileHeader header, SortedKeys keys)
            throws IOException {
        try (OutputStream out = fileName.endsWith(".gz")
                ? new BufferedOutputStream(new GZIPOutputStream(file, 1 << 16))
                : fileName.endsWith(".zst")
                        ? new BufferedOutputStream(new ZstdOutputStream(file).setChecksum(true))
                        : file) {
            ObjectMapper mapper = new ObjectMapper();
            List<SavedQuery.Line> ofQuery =
                    header.query() == null ? List.of() : header.query().keys();
            long sum = Checksum.of(ofQuery)
                    + keys.fold(() -> new Checksum(header.totals().valuesKnown())).stream()
                            .mapToLong(Checksum::sum)
                            .sum();
            ObjectNode fields = mapper.valueToTree(fields(header));
            out.write((fields.put(Checksum.FIELD, Checksum.of(fields, sum)) + "\n").getBytes(UTF_8));
            for (SavedQuery.Line key : ofQuery) {
                out.write((mapper.writeValueAsString(key) + "\n").getBytes(UTF_8));
            }
            keys.forEachRun(() -> new KeyLines(header), lines -> lines.moveTo(out));
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static Map<String, @Nullable Object> fields(ProfileHeader header) {
        KeySchema schema = header.schema();
        Totals totals = header.totals();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("format", ProfileHeader.FORMAT);
        fields.put("formatVersion", header.version());
        fields.put("keyColumns", schema.columns());
        fields.put(
                "keyTypes", schema.keyTypes().stream().map(TypeName::toString).toList());
        fields.put("columnTypes", schema.columnTypes());
        Optional.of(totals.seen().types(schema.columns().size()))
                .filter(types -> !types.isEmpty())
                .ifPresent(types -> fields.put("inferredTypes", types));
        fields.put("realNulls", schema.realNulls());
        fields.put("distinctKeys", header.distinctKeys());
        fields.put("totalRecords", totals.records());
        fields.put("dataBytes", totals.dataBytes());
        fields.put("skippedRows", totals.skippedRows());
        fields.put("emptyRows", totals.emptyRows());
        Optional.ofNullable(header.job()).ifPresent(saved -> fields.put("job", saved));
        Optional.ofNullable(header.query()).ifPresent(saved -> fields.put("query", saved.stage()));
        return fields;
    }
}
