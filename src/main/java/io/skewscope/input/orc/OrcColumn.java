package io.skewscope.input.orc;

import io.skewscope.input.typed.TypedColumns;
import io.skewscope.input.typed.TypedText;
import io.skewscope.key.Key;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** One flat column of an ORC file. */
record OrcColumn(int field, TypeDescription type, String sqlType, TypedText spelled) {
    static OrcColumn of(TypeDescription file, String column, String fileName) {
        int field = file.getFieldNames().indexOf(column);
        TypeDescription type = file.getChildren().get(field);
        String sqlType = switch (type.getCategory()) {
            case STRING, VARCHAR, CHAR -> "string";
            case BOOLEAN, BYTE, SHORT, INT, FLOAT, DOUBLE, DATE, BINARY ->
                type.getCategory().getName();
            // Spark stores a local timestamp in a long, and notes its own type in an attribute.
            case LONG ->
                "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type")) ? "timestamp_ntz" : "bigint";
            case TIMESTAMP, TIMESTAMP_INSTANT -> "timestamp";
            case DECIMAL -> TypedText.decimalType(type.getPrecision(), type.getScale());
            default -> throw TypedColumns.unread(fileName, column, type);
        };
        return new OrcColumn(field, type, sqlType, new TypedText(fileName, false));
    }

    /** Returns the vector's values if the column has an integer type, and otherwise null. */
    long @Nullable [] wholes(ColumnVector vector) {
        return sqlType.endsWith("int") ? ((LongColumnVector) vector).vector : null;
    }

    /** Returns the row's value as text, or null. A plain timestamp is a local time in the writer's zone. */
    @Nullable
    Key value(VectorizedRowBatch batch, int row, ZoneId writer) {
        ColumnVector vector = batch.cols[field];
        int at = vector.isRepeating ? 0 : row;
        if (!vector.noNulls && vector.isNull[at]) {
            return null;
        }
        if (vector instanceof BytesColumnVector bytes) {
            return bytes.length[at] == 0 ? Key.EMPTY : new Key(bytes.vector[at], bytes.start[at], bytes.length[at]);
        } else if (vector instanceof DoubleColumnVector numbers) {
            return Key.of(
                    sqlType.equals("float")
                            ? Float.toString((float) numbers.vector[at])
                            : Double.toString(numbers.vector[at]));
        } else if (vector instanceof DecimalColumnVector decimals) {
            return Key.of(decimals.vector[at].toFormatString(type.getScale()));
        } else if (vector instanceof TimestampColumnVector times) {
            // Both time and nanos include the milliseconds. Before 1970 the C++ library writes negative nanoseconds.
            long seconds = Math.floorDiv(times.time[at] - times.nanos[at] / 1_000_000, 1000);
            LocalDateTime clock =
                    LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC).plusNanos(times.nanos[at]);
            return spelled.time(
                    clock.atZone(type.getCategory() == TypeDescription.Category.TIMESTAMP ? writer : ZoneOffset.UTC)
                            .toInstant(),
                    sqlType);
        }
        long number = ((LongColumnVector) vector).vector[at];
        return switch (sqlType) {
            case "date" -> spelled.date(number);
            case "timestamp_ntz" -> spelled.time(Instant.EPOCH.plus(number, ChronoUnit.MICROS), sqlType);
            case "boolean" -> Key.of(Boolean.toString(number != 0));
            default -> Key.of(Long.toString(number));
        };
    }
}
