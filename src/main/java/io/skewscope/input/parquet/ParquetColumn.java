package io.skewscope.input.parquet;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.input.typed.TypedColumns;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** One flat column of a Parquet file, whose values are spelled as a text export would spell them. */
final class ParquetColumn {
    private final ColumnDescriptor descriptor;
    private final String sqlType;
    private final int wholeBytes;
    private final boolean isUnsigned;

    /** The Julian day number of 1970-01-01. An INT96 timestamp stores its date as a Julian day. */
    private static final int EPOCH_JULIAN_DAY = 2_440_588;

    private final TypedText spelled;
    private final @Nullable LogicalTypeAnnotation logical;

    ParquetColumn(Type type, TypedText spelled) {
        this.spelled = spelled;
        String column = type.getName();
        logical = type.getLogicalTypeAnnotation();
        boolean flat = type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED);
        String known = flat ? sqlType(type.asPrimitiveType()) : null;
        if (known == null) {
            throw TypedColumns.unread(
                    spelled.fileName(),
                    column,
                    requireNonNullElse(
                            logical, flat ? type.asPrimitiveType().getPrimitiveTypeName() : "a group or list"));
        }
        sqlType = known;
        isUnsigned = logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer && !integer.isSigned();
        wholeBytes = isUnsigned ? 0 : known.equals("bigint") ? Long.BYTES : known.endsWith("int") ? Integer.BYTES : 0;
        descriptor = new ColumnDescriptor(
                new String[] {column}, type.asPrimitiveType(), 0, type.isRepetition(Type.Repetition.REQUIRED) ? 0 : 1);
    }

    private Key whole(int number) {
        return whole(isUnsigned ? Integer.toUnsignedLong(number) : number);
    }

    private Key whole(long number) {
        if (isUnsigned) {
            return Key.of(Long.toUnsignedString(number));
        }
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return TypedText.decimal(BigInteger.valueOf(number), decimal.getScale());
        }
        if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time) {
            return spelled.time(
                    Instant.EPOCH.plus(number, ChronoUnit.valueOf(time.getUnit().name())), sqlType);
        }
        return sqlType.equals("date") ? spelled.date(number) : Key.of(Long.toString(number));
    }

    private Key bytes(Binary binary) {
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return TypedText.decimal(new BigInteger(binary.getBytes()), decimal.getScale());
        }
        ByteBuffer bytes = binary.toByteBuffer();
        if (descriptor.getPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
            long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
            // Spark's sum overflows when it writes a year past 287,000, and the same overflow here restores the time.
            long micros =
                    ((long) bytes.getInt() - EPOCH_JULIAN_DAY) * TimeUnit.DAYS.toMicros(1) + Math.floorDiv(nanos, 1000);
            return spelled.time(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), sqlType);
        }
        return bytes.hasArray()
                ? new Key(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining())
                : Key.of(binary.getBytes());
    }

    private static @Nullable String sqlType(PrimitiveType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
            // Spark reads an unsigned number as the next wider type.
            return Map.of(8, "tinyint", 16, "smallint", 32, "int", 64, "bigint", 128, TypedText.decimalType(20, 0))
                    .get(integer.getBitWidth() * (integer.isSigned() ? 1 : 2));
        }
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return TypedText.decimalType(decimal.getPrecision(), decimal.getScale());
        }
        if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time) {
            return time.isAdjustedToUTC() ? "timestamp" : "timestamp_ntz";
        }
        if (logical != null) {
            return Map.of("STRING", "string", "ENUM", "string", "JSON", "string", "DATE", "date")
                    .get(logical.toString());
        }
        return switch (type.getPrimitiveTypeName()) {
            case BINARY, FIXED_LEN_BYTE_ARRAY -> "binary";
            case INT96 -> "timestamp";
            case INT32 -> "int";
            case INT64 -> "bigint";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case BOOLEAN -> "boolean";
        };
    }

    String sqlType() {
        return sqlType;
    }

    ColumnDescriptor descriptor() {
        return descriptor;
    }

    /** Returns whether the values are variable-length byte strings that serve as keys unchanged. */
    boolean isBytes() {
        return descriptor.getPrimitiveType().getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
                && !sqlType.startsWith("decimal");
    }

    /** Returns the stored size of a value, 4 or 8, if the column holds plain signed integers, and otherwise 0. */
    int wholeBytes() {
        return wholeBytes;
    }

    Key[] spell(Dictionary entries) {
        Key[] keys = new Key[entries.getMaxId() + 1];
        Arrays.setAll(keys, id -> switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32 -> whole(entries.decodeToInt(id));
            case INT64 -> whole(entries.decodeToLong(id));
            case FLOAT -> Key.of(Float.toString(entries.decodeToFloat(id)));
            case DOUBLE -> Key.of(Double.toString(entries.decodeToDouble(id)));
            case BOOLEAN -> Key.of(Boolean.toString(entries.decodeToBoolean(id)));
            default -> bytes(entries.decodeToBinary(id));
        });
        return keys;
    }

    Key spellNext(ValuesReader values) {
        return switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32 -> whole(values.readInteger());
            case INT64 -> whole(values.readLong());
            case FLOAT -> Key.of(Float.toString(values.readFloat()));
            case DOUBLE -> Key.of(Double.toString(values.readDouble()));
            case BOOLEAN -> Key.of(Boolean.toString(values.readBoolean()));
            default -> bytes(values.readBytes());
        };
    }

    Cursor cursor(PageReader pages, @Nullable String createdBy) {
        return new Cursor(pages, writerVersion(createdBy));
    }

    /** Parses the writer's version, which the library needs to work around the bugs of old writers. */
    private static VersionParser.@Nullable ParsedVersion writerVersion(@Nullable String createdBy) {
        try {
            return createdBy == null ? null : VersionParser.parse(createdBy);
        } catch (VersionParser.VersionParseException | RuntimeException e) {
            return null;
        }
    }

    /** Steps through a row group's values. A dictionary's entries are converted to text once, not for each row. */
    final class Cursor extends PrimitiveConverter {
        private final ColumnReader reader;
        private Key[] dictionary = new Key[0];
        private @Nullable Key value;

        private Cursor(PageReader pages, VersionParser.@Nullable ParsedVersion writer) {
            reader = new ColumnReaderImpl(descriptor, pages, this, writer);
        }

        @Nullable
        Key next() {
            if (reader.getCurrentDefinitionLevel() == descriptor.getMaxDefinitionLevel()) {
                reader.writeCurrentValueToConverter();
            } else {
                value = null;
            }
            reader.consume();
            return value;
        }

        @Override
        public boolean hasDictionarySupport() {
            return true;
        }

        @Override
        public void setDictionary(Dictionary entries) {
            dictionary = spell(entries);
        }

        @Override
        public void addValueFromDictionary(int id) {
            value = dictionary[id];
        }

        @Override
        public void addBinary(Binary binary) {
            value = bytes(binary);
        }

        @Override
        public void addInt(int number) {
            value = whole(number);
        }

        @Override
        public void addLong(long number) {
            value = whole(number);
        }

        @Override
        public void addFloat(float number) {
            value = Key.of(Float.toString(number));
        }

        @Override
        public void addDouble(double number) {
            value = Key.of(Double.toString(number));
        }

        @Override
        public void addBoolean(boolean truth) {
            value = Key.of(Boolean.toString(truth));
        }
    }
}
