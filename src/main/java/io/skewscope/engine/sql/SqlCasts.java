package io.skewscope.engine.sql;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's casts from text. Each throws an {@link IllegalArgumentException} where Spark would fail. */
final class SqlCasts {
    private static final Pattern DATE =
            Pattern.compile("(?s)([+-]?\\d{4,7})(?:-(\\d{1,2})(?:-(\\d{1,2})(?:[ T].*)?)?)?");
    private static final Pattern TIMESTAMP = Pattern.compile(
            "([+-]?\\d{4,6})(?:-(\\d{1,2})(?:-(\\d{1,2})(?:[ T](\\d{1,2})(?::(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d*+))?([^\\d].*)?)?)?)?)?)?");
    private static final int MICRO_DIGITS = 6;
    private static final long MICROS = 1_000_000;

    private SqlCasts() {}

    /** Rewrites Spark's spellings of infinity and NaN to those that Java's parser accepts. */
    static String fraction(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            case "nan" -> "NaN";
            default -> text;
        };
    }

    static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "t", "true", "y", "yes", "1" -> true;
            case "f", "false", "n", "no", "0" -> false;
            default -> throw new IllegalArgumentException(text);
        };
    }

    /**
     * Returns a decimal's unscaled value, with halves rounded away from 0. The size is checked first, since 1e999999999
     * would take minutes to write out.
     */
    static BigInteger unscaled(String text, int precision, int scale) {
        BigDecimal number = new BigDecimal(text);
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() == 0 || wholeDigits < -scale) {
            return BigInteger.ZERO;
        }
        BigDecimal rounded = wholeDigits > precision ? number : number.setScale(scale, RoundingMode.HALF_UP);
        if (wholeDigits > precision || rounded.precision() > precision) {
            throw new IllegalArgumentException(text);
        }
        return rounded.unscaledValue();
    }

    /** Parses a date to days since the epoch, in the proleptic Gregorian calendar that Spark has used since 3.0. */
    static int days(String text) {
        try {
            return Math.toIntExact(date(parts(DATE, text)).toEpochDay());
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /**
     * Parses a timestamp to microseconds since the epoch. If {@code session} is null, the text is a local time and any
     * zone in it is ignored.
     */
    static long micros(String text, @Nullable ZoneId session) {
        Matcher parts = parts(TIMESTAMP, text);
        try {
            LocalDateTime clock = date(parts).atTime(number(parts, 4, 0), number(parts, 5, 0), number(parts, 6, 0));
            ZoneId own = parts.group(8) == null ? null : zone(parts.group(8).trim());
            long seconds = clock.atZone(session == null ? ZoneOffset.UTC : requireNonNullElse(own, session))
                    .toEpochSecond();
            String fraction =
                    (requireNonNullElse(parts.group(7), "") + "0".repeat(MICRO_DIGITS)).substring(0, MICRO_DIGITS);
            return Math.addExact(Math.multiplyExact(seconds, MICROS), Long.parseLong(fraction));
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Parses a time zone. Spark accepts +5:30 and +05:3, which Java does not. */
    static ZoneId zone(String name) {
        return ZoneId.of(
                name.replaceFirst("([+-])(\\d):", "$10$2:").replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2"),
                ZoneId.SHORT_IDS);
    }

    static String shown(long micros, ZoneId zone) {
        LocalDateTime clock = LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), zone);
        return clock.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(clock);
    }

    private static Matcher parts(Pattern form, String text) {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(text);
        }
        return parts;
    }

    private static LocalDate date(Matcher parts) {
        return LocalDate.of(number(parts, 1, 0), number(parts, 2, 1), number(parts, 3, 1));
    }

    private static int number(Matcher parts, int group, int absent) {
        return parts.group(group) == null ? absent : Integer.parseInt(parts.group(group));
    }
}
