package io.skewscope.input.avro;

import io.skewscope.input.typed.TypedColumns;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** One column of an Avro file, with the type that Spark gives it. */
record AvroColumn(
        List<String> path, String sqlType, @Nullable LogicalType logical, TypedText spelled) {
    /** A column, or a field of a record within one. Its type is without the choice of null. */
    record Field(List<String> path, Schema type) implements TypedColumns.Field {
        @Override
        public String name() {
            return String.join(".", path);
        }

        List<Field> children() {
            return (type.getType() == Schema.Type.RECORD ? type.getFields() : List.<Schema.Field>of())
                    .stream()
                            .map(field -> new Field(
                                    Stream.concat(path.stream(), Stream.of(field.name()))
                                            .toList(),
                                    withoutNull(field.schema())))
                            .toList();
        }

        @Override
        public Optional<String> sqlType() {
            return Optional.ofNullable(AvroColumn.sqlType(type));
        }
    }

    private static Schema withoutNull(Schema type) {
        List<Schema> choices = (type.isUnion() ? type.getTypes() : List.of(type))
                .stream().filter(choice -> choice.getType() != Schema.Type.NULL).toList();
        return choices.size() == 1 ? choices.get(0) : type;
    }

    static AvroColumn of(Field field, TypedText spelled) {
        return new AvroColumn(field.path, field.sqlType().orElseThrow(), field.type.getLogicalType(), spelled);
    }

    private static @Nullable String sqlType(Schema type) {
        LogicalType logical = type.getLogicalType();
        if (logical instanceof LogicalTypes.Decimal decimal) {
            return TypedText.decimalType(decimal.getPrecision(), decimal.getScale());
        }
        String name = logical == null ? "" : logical.getName();
        if (name.matches("(local-)?timestamp-(millis|micros)")) {
            return name.startsWith("local") ? "timestamp_ntz" : "timestamp";
        }
        return switch (type.getType()) {
            case STRING, ENUM -> "string";
            case BYTES, FIXED -> "binary";
            case INT -> name.equals("date") ? name : "int";
            case LONG -> "bigint";
            case FLOAT, DOUBLE, BOOLEAN -> type.getType().getName();
            default -> null;
        };
    }

    @Nullable
    Key valueIn(GenericRecord row) {
        Object value = row;
        for (int at = 0; at < path.size() && value != null; at++) {
            value = ((GenericRecord) value).get(path.get(at));
        }
        if (value instanceof Utf8 text) {
            return new Key(text.getBytes(), 0, text.getByteLength());
        }
        if (value instanceof GenericFixed fixed) {
            return bytes(fixed.bytes());
        }
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes(bytes);
        }
        if (value instanceof Integer days && sqlType.equals("date")) {
            return spelled.date(days);
        }
        if (value instanceof Long time && logical != null && sqlType.startsWith("timestamp")) {
            return spelled.time(
                    Instant.EPOCH.plus(
                            time, logical.getName().endsWith("millis") ? ChronoUnit.MILLIS : ChronoUnit.MICROS),
                    sqlType);
        }
        return value == null ? null : Key.of(value.toString());
    }

    private Key bytes(byte[] bytes) {
        return logical instanceof LogicalTypes.Decimal decimal
                ? TypedText.decimal(new BigInteger(bytes), decimal.getScale())
                : Key.of(bytes);
    }
}
