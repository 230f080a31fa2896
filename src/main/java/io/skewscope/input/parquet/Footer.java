package io.skewscope.input.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.input.UnsynchronizedByteArrayInputStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's footer, as it is stored. The library's own model of it takes a fifth of a second to set up and fill.
 */
final class Footer {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length;
    private static final Map<ConvertedType, LogicalTypeAnnotation> USUAL = Map.of(
            ConvertedType.UTF8, LogicalTypeAnnotation.stringType(),
            ConvertedType.INT_32, LogicalTypeAnnotation.intType(Integer.SIZE),
            ConvertedType.INT_64, LogicalTypeAnnotation.intType(Long.SIZE),
            ConvertedType.DATE, LogicalTypeAnnotation.dateType());

    private final FileMetaData stored;
    private final List<SchemaElement> fields = new ArrayList<>();

    /** Reads the footer. A damaged footer may cause an exception of any type. */
    Footer(InputFile file) throws IOException {
        try (SeekableInputStream in = file.newStream()) {
            long tail = file.getLength() - TAIL_BYTES;
            byte[] last = read(in, tail, TAIL_BYTES);
            int length = ByteBuffer.wrap(last).order(ByteOrder.LITTLE_ENDIAN).getInt();
            if (!Arrays.equals(last, Integer.BYTES, TAIL_BYTES, MAGIC, 0, MAGIC.length)
                    || length > tail - MAGIC.length) {
                throw new IOException("there is no footer");
            }
            stored = Util.readFileMetaData(UnsynchronizedByteArrayInputStream.builder()
                    .setByteArray(read(in, tail - length, length))
                    .get());
        }
        // The schema tree is listed root first, with each group before its children.
        for (int at = 1; fields.size() < stored.schema.get(0).num_children; ) {
            fields.add(stored.schema.get(at));
            for (int left = 1; left > 0; at++) {
                left += (stored.schema.get(at).isSetType() ? 0 : stored.schema.get(at).num_children) - 1;
            }
        }
    }

    private static byte[] read(SeekableInputStream in, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.seek(position);
        in.readFully(bytes);
        return bytes;
    }

    /** Returns the names of the top-level columns. */
    List<String> names() {
        return fields.stream().map(SchemaElement::getName).toList();
    }

    /**
     * Returns a column's type, bypassing the library's rules for annotations for the common key types. A damaged footer
     * may cause an exception of any type.
     */
    Type type(String column) throws IOException {
        int index = names().lastIndexOf(column);
        SchemaElement field = fields.get(index);
        LogicalTypeAnnotation annotation = field.isSetConverted_type() ? USUAL.get(field.converted_type) : null;
        if (field.isSetType() && (annotation != null || !(field.isSetConverted_type() || field.isSetLogicalType()))) {
            return Types.primitive(
                            PrimitiveTypeName.valueOf(field.type.name().replaceFirst("^BYTE_ARRAY", "BINARY")),
                            Type.Repetition.valueOf(field.repetition_type.name()))
                    .length(field.type_length)
                    .as(annotation)
                    .named(column);
        }
        return new ParquetMetadataConverter()
                .fromParquetMetadata(new FileMetaData(stored.version, stored.schema, 0, List.of()))
                .getFileMetaData()
                .getSchema()
                .getType(index);
    }

    List<RowGroup> rowGroups() {
        return stored.row_groups;
    }

    @Nullable
    String createdBy() {
        return stored.created_by;
    }

    /** Returns the value of this name in the file's key-value metadata, or null. */
    @Nullable
    String note(String name) {
        return Objects.requireNonNullElse(stored.key_value_metadata, List.<KeyValue>of()).stream()
                .filter(note -> note.key.equals(name))
                .findFirst()
                .map(KeyValue::getValue)
                .orElse(null);
    }
}
