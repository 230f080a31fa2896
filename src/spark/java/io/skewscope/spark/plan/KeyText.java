package io.skewscope.spark.plan;

import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Spells the columns of a shuffle's key, alike in a prediction and in a recording. */
public final class KeyText {
    private KeyText() {}

    /** Returns a column that is not null. Of a text or a binary value, at most {@code mostLength} characters or bytes are read. */
    public static String of(UnsafeRow key, int column, DataType type, int mostLength) {
        if (type.equals(DataTypes.BinaryType)) {
            byte[] bytes = key.getBinary(column);
            StringBuilder hex = new StringBuilder();
            for (int at = 0; at < Math.min(bytes.length, mostLength); at++) {
                hex.append(Character.forDigit(bytes[at] >> 4 & 15, 16)).append(Character.forDigit(bytes[at] & 15, 16));
            }
            return hex.toString();
        }
        Object text = type.equals(DataTypes.StringType)
                ? key.getUTF8String(column).substring(0, mostLength)
                : new Cast(new BoundReference(column, type, true), DataTypes.StringType, scala.Option.apply("UTC"))
                        .eval(key);
        return text + (type.equals(DataTypes.TimestampType) ? "Z" : "");
    }
}
