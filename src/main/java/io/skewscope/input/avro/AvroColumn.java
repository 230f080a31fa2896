package io.skewscope.input.avro;

import io.skewscope.input.request.UnreadColumn;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** One flat field of an Avro record, with the type that Spark gives it. */
record AvroColumn(String sqlType, @Nullable LogicalType logical, TypedText spelled) {
    static AvroColumn of(Schema.Field field, TypedText spelled) {
        List<Schema> choices = field.schema().isUnion()
                ? field.schema().getTypes().stream()
                        .filter(type -> type.getType() != Schema.Type.NULL)
                        .toList()
                : List.of(field.schema());
        String sqlType = choices.size() == 1 ? sqlType(choices.get(0)) : null;
        if (sqlType == null) {
            throw new UnreadColumn(spelled.fileName(), field.name(), field.schema());
        }
        return new AvroColumn(sqlType, choices.get(0).getLogicalType(), spelled);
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
    Key value(@Nullable Object value) {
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
