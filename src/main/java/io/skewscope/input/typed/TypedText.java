package io.skewscope.input.typed;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.key.Key;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts typed values to the text that an export would contain.
 *
 * @param julian whether the file's writer used the Julian calendar for old dates, as Spark 2 did
 */
public record TypedText(String fileName, boolean julian) {
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    /** Before this instant, the two calendars also differ in their time zone offsets. */
    private static final Instant FIRST_AGREED_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

    /** Returns the converter for a file, with the calendar that Spark's notes in the file's metadata imply. */
    public static TypedText in(String fileName, Function<String, @Nullable String> metadata) {
        String version = metadata.apply("org.apache.spark.version");
        return new TypedText(
                fileName,
                metadata.apply("org.apache.spark.legacyDateTime") != null
                        || (version != null && version.matches("[12]\\..*")));
    }

    public Key date(long days) {
        requireGregorian(days >= FIRST_GREGORIAN_DAY);
        return Key.of(LocalDate.ofEpochDay(days).toString());
    }

    /**
     * Formats a timestamp, truncated to microseconds as in Spark. Pass a local time as the instant that it would be in
     * UTC.
     */
    public Key time(Instant instant, String sqlType) {
        requireGregorian(!instant.isBefore(FIRST_AGREED_INSTANT));
        LocalDateTime clock = LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
        return Key.of(clock.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(clock)
                + (sqlType.equals("timestamp") ? "Z" : ""));
    }

    private void requireGregorian(boolean isRecent) {
        if (julian && !isRecent) {
            throw new UserException(
                    "%s: it has old dates in the Julian calendar, which Spark converts as it reads. Pass the query with %s.",
                    fileName, Setting.SQL);
        }
    }

    public static Key decimal(BigInteger unscaled, int scale) {
        return Key.of(new BigDecimal(unscaled, scale).toPlainString());
    }

    public static String decimalType(int precision, int scale) {
        return "decimal(" + precision + "," + scale + ")";
    }
}
