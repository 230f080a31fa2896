package io.skewscope.engine.sql;

import io.skewscope.base.text.Labels;
import io.skewscope.key.Key;
import io.skewscope.key.KeyType;
import io.skewscope.key.Numbers;
import io.skewscope.key.TypeName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The type of a key column in SQL. Text is parsed as Spark's {@code CAST} parses it.
 *
 * @param parameters a decimal's precision and scale, or a varchar's length
 * @param zone the session's time zone
 * @param stored the type of the file's own column, which is cast to this one; null for text
 */
public record SqlType(
        Kind kind,
        List<Integer> parameters,
        ZoneId zone,
        @Nullable SqlType stored) implements KeyType {
    public enum Kind {
        STRING,
        INT,
        BIGINT,
        DOUBLE,
        FLOAT,
        BOOLEAN,
        BYTE,
        SHORT,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        DECIMAL,
        VARCHAR,
        BINARY
    }

    public static final SqlType STRING = of(Kind.STRING);
    public static final SqlType INT = of(Kind.INT);

    /** The most digits of a decimal that Spark stores and hashes as a long. */
    private static final int LONG_DIGITS = 18;

    private static final int MOST_DIGITS = 38;
    private static final Map<String, Kind> OTHER_NAMES = Map.of(
            "text",
            Kind.STRING,
            "java-string",
            Kind.STRING,
            "long",
            Kind.BIGINT,
            "tinyint",
            Kind.BYTE,
            "smallint",
            Kind.SHORT,
            "real",
            Kind.FLOAT,
            "timestamp_ltz",
            Kind.TIMESTAMP);

    private static SqlType of(Kind kind) {
        return new SqlType(kind, List.of(), ZoneOffset.UTC, null);
    }

    public static Optional<SqlType> named(TypeName name, ZoneId zone) {
        Kind kind = Optional.ofNullable(OTHER_NAMES.get(name.name()))
                .or(() -> Labels.find(Kind.class, name.name().replace('_', '-')))
                .orElse(null);
        List<Integer> given = name.parameters();
        if (kind == Kind.DECIMAL) {
            int precision = given.isEmpty() ? 10 : given.get(0);
            int scale = given.size() < 2 ? 0 : given.get(1);
            return precision < 1 || precision > MOST_DIGITS || scale > precision
                    ? Optional.empty()
                    : Optional.of(new SqlType(kind, List.of(precision, scale), zone, null));
        }
        return kind == null || given.size() != (kind == Kind.VARCHAR ? 1 : 0)
                ? Optional.empty()
                : Optional.of(new SqlType(kind, given, zone, null));
    }

    /** Returns this type for values that are cast from a typed file's column. */
    SqlType castFrom(SqlType column) {
        return new SqlType(kind, parameters, zone, column);
    }

    @Override
    public TypeName typeName() {
        return TypeName.parse(title());
    }

    @Override
    public String title() {
        return new TypeName(kind.name().toLowerCase(Locale.ROOT), parameters).toString();
    }

    @Override
    public boolean isText() {
        return kind == Kind.STRING || kind == Kind.VARCHAR || (kind == Kind.BINARY && stored != null);
    }

    @Override
    public boolean isBinary() {
        return kind == Kind.BINARY;
    }

    @Override
    public int safeDigits() {
        return kind == Kind.INT ? Numbers.SAFE_INT_DIGITS : kind == Kind.BIGINT ? Numbers.SAFE_LONG_DIGITS : 0;
    }

    /** Returns whether a value is held as its own bytes. All other values are encoded by {@link Numbers}. */
    public boolean isBytes() {
        return isText() || kind == Kind.BINARY || (kind == Kind.DECIMAL && parameters.get(0) > LONG_DIGITS);
    }

    @Override
    public Key parse(Key cell) {
        // A typed file spells an instant in UTC, and a cast sees it in the session's zone.
        Key spelled = stored != null && stored.kind == Kind.TIMESTAMP && kind != Kind.TIMESTAMP
                ? Key.of(stored.display(stored.parse(cell)))
                : cell;
        if (isText()) {
            return spelled;
        }
        String text = spelled.text().trim();
        return switch (kind) {
            case STRING, VARCHAR -> spelled;
            case BINARY -> Key.of(HexFormat.of().parseHex(text));
            case BYTE -> Numbers.whole(Byte.parseByte(whole(text)));
            case SHORT -> Numbers.whole(Short.parseShort(whole(text)));
            case INT -> Numbers.whole(Integer.parseInt(whole(text)));
            case BIGINT -> Numbers.whole(Long.parseLong(whole(text)));
            // In SQL, -0.0 groups with 0.0. Adding 0.0 turns -0.0 into 0.0.
            case FLOAT ->
                Numbers.fractional((is(stored, Kind.DOUBLE)
                                ? (float) Double.parseDouble(text)
                                : Float.parseFloat(SqlCasts.fraction(text)))
                        + 0.0);
            case DOUBLE ->
                Numbers.fractional(
                        (is(stored, Kind.FLOAT) ? Float.parseFloat(text) : Double.parseDouble(SqlCasts.fraction(text)))
                                + 0.0);
            case BOOLEAN -> Numbers.whole(SqlCasts.truth(text) ? 1 : 0);
            case DATE -> Numbers.whole(SqlCasts.days(text));
            case TIMESTAMP -> Numbers.whole(SqlCasts.micros(text, zone));
            case TIMESTAMP_NTZ -> Numbers.whole(SqlCasts.micros(text, null));
            case DECIMAL -> decimal(SqlCasts.unscaled(text, parameters.get(0), parameters.get(1)));
        };
    }

    private static boolean is(@Nullable SqlType type, Kind kind) {
        return type != null && type.kind == kind;
    }

    /**
     * Truncates the fraction of a value from a numeric column. Text is left unchanged, so a fraction in it is an error.
     */
    private String whole(String text) {
        return is(stored, Kind.DOUBLE) || is(stored, Kind.FLOAT) || is(stored, Kind.DECIMAL)
                ? new BigDecimal(text).toBigInteger().toString()
                : text;
    }

    private Key decimal(BigInteger unscaled) {
        return isBytes() ? Key.of(unscaled.toByteArray()) : Numbers.whole(unscaled.longValue());
    }

    @Override
    public String display(Key value) {
        return switch (kind) {
            case STRING, VARCHAR -> value.toString();
            case BINARY -> HexFormat.of().withUpperCase().formatHex(value.toBytes());
            case BYTE, SHORT, INT, BIGINT -> Long.toString(Numbers.asLong(value));
            case FLOAT -> Float.toString((float) Numbers.asDouble(value));
            case DOUBLE -> Double.toString(Numbers.asDouble(value));
            case BOOLEAN -> Boolean.toString(Numbers.asLong(value) != 0);
            case DATE -> LocalDate.ofEpochDay(Numbers.asLong(value)).toString();
            case TIMESTAMP, TIMESTAMP_NTZ ->
                SqlCasts.shown(Numbers.asLong(value), kind == Kind.TIMESTAMP ? zone : ZoneOffset.UTC);
            case DECIMAL ->
                new BigDecimal(
                                isBytes() ? new BigInteger(value.toBytes()) : BigInteger.valueOf(Numbers.asLong(value)),
                                parameters.get(1))
                        .toPlainString();
        };
    }

    @Override
    public String literalText(Key value) {
        return kind == Kind.TIMESTAMP ? SqlCasts.shown(Numbers.asLong(value), ZoneOffset.UTC) + "Z" : display(value);
    }

    /** Estimates the size as that of the corresponding Writable. */
    @Override
    public int serializedSize(Key value) {
        if (isBytes()) {
            return Numbers.vintSize(value.length()) + value.length();
        }
        return switch (kind) {
            case BOOLEAN, BYTE -> 1;
            case SHORT -> Short.BYTES;
            case INT, FLOAT, DATE -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }
}
