package io.skewscope.engine.hadoop.key;

import io.skewscope.base.text.Labels;
import io.skewscope.key.Key;
import io.skewscope.key.KeyType;
import io.skewscope.key.Numbers;
import io.skewscope.key.TypeName;
import java.util.Arrays;
import java.util.Optional;

/** Hadoop's built-in key classes whose hash, size and order Skewscope reproduces. */
public enum WritableType implements KeyType {
    TEXT("Text"),
    INT("IntWritable"),
    LONG("LongWritable"),
    VINT("VIntWritable"),
    VLONG("VLongWritable"),
    FLOAT("FloatWritable"),
    DOUBLE("DoubleWritable"),
    BYTES("BytesWritable"),
    JAVA_STRING("String");

    private final String simpleClassName;

    WritableType(String simpleClassName) {
        this.simpleClassName = simpleClassName;
    }

    /** Finds a type by its label, or by its class name with or without the package. */
    public static Optional<WritableType> named(TypeName name) {
        String label = name.toString();
        return Labels.find(WritableType.class, label)
                .or(() -> Arrays.stream(values())
                        .filter(type -> type.simpleClassName.equalsIgnoreCase(label)
                                || type.className().equalsIgnoreCase(label))
                        .findFirst());
    }

    public static Optional<WritableType> ofClass(String className) {
        return Arrays.stream(values())
                .filter(type -> type.className().equals(className))
                .findFirst();
    }

    @Override
    public TypeName typeName() {
        return TypeName.of(Labels.of(this));
    }

    @Override
    public String title() {
        return simpleClassName;
    }

    public String className() {
        return (this == JAVA_STRING ? "java.lang." : "org.apache.hadoop.io.") + simpleClassName;
    }

    @Override
    public boolean isText() {
        return this == TEXT || this == BYTES || this == JAVA_STRING;
    }

    @Override
    public boolean isBinary() {
        return this == BYTES;
    }

    public boolean isNumber() {
        return !isText();
    }

    public boolean isFractional() {
        return this == FLOAT || this == DOUBLE;
    }

    @Override
    public int safeDigits() {
        return this == INT || this == VINT ? Numbers.SAFE_INT_DIGITS : Numbers.SAFE_LONG_DIGITS;
    }

    /** Parses a cell as Java's own parsers do, so 007 and +7 are both the int 7. */
    @Override
    public Key parse(Key cell) {
        return switch (this) {
            case TEXT, BYTES -> cell;
            case JAVA_STRING -> cell.isUtf8() ? cell : Key.of(cell.text());
            case INT, VINT -> Numbers.whole(Integer.parseInt(cell.text()));
            case LONG, VLONG -> Numbers.whole(Long.parseLong(cell.text()));
            case FLOAT -> Numbers.fractional(Float.parseFloat(cell.text()));
            case DOUBLE -> Numbers.fractional(Double.parseDouble(cell.text()));
        };
    }

    @Override
    public String display(Key value) {
        return switch (this) {
            case TEXT, BYTES, JAVA_STRING -> value.toString();
            case INT, VINT, LONG, VLONG -> Long.toString(Numbers.asLong(value));
            case FLOAT -> Float.toString((float) Numbers.asDouble(value));
            case DOUBLE -> Double.toString(Numbers.asDouble(value));
        };
    }

    @Override
    public int serializedSize(Key value) {
        return switch (this) {
            case TEXT, JAVA_STRING -> Numbers.vintSize(value.length()) + value.length();
            case BYTES -> Integer.BYTES + value.length();
            case INT, FLOAT -> Integer.BYTES;
            case LONG, DOUBLE -> Long.BYTES;
            case VINT, VLONG -> Numbers.vintSize(Numbers.asLong(value));
        };
    }
}
