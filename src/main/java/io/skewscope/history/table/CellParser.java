package io.skewscope.history.table;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Labels;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.base.text.Units;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses the numbers in a table's cells, and rejects any that is ambiguous. */
final class CellParser {
    /** Matches a number whose comma must be a decimal mark. A comma before three digits could separate thousands. */
    static final Pattern DECIMAL_COMMA =
            Pattern.compile("(\\d+|\\d{1,3}(\\.\\d{3})+),(\\d{1,2}|\\d{4,})|(0|\\d{4,}),\\d+");

    private static final Pattern CLOCK = Pattern.compile(
            "(\\d{4})[-/](\\d\\d)[-/](\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?) ?(?:GMT|UTC|Z)?");

    /** What a task read from a shuffle. */
    record Read(long bytes, @Nullable Long records) {}

    private CellParser() {}

    static long whole(String cell, TableColumn column, String place) {
        if (cell.length() < 16 && StringUtils.isNumeric(cell) && StringUtils.isAsciiPrintable(cell)) {
            return Long.parseLong(cell);
        }
        OptionalDouble withUnit = !cell.matches(".*[a-zA-Z]")
                ? OptionalDouble.empty()
                : column == TableColumn.BYTES ? Units.bytes(cell) : Units.number(cell);
        return withUnit.isPresent()
                ? Math.round(withUnit.getAsDouble())
                : TypedNumbers.whole(cell).orElseThrow(() -> notWhole(cell, column, place));
    }

    static UserException notWhole(String cell, TableColumn column, String place) {
        return new UserException(place + ": " + Printable.quoted(cell) + " is not a number of " + Labels.of(column)
                + " up to 10^15, or is ambiguous. Write it as 12000 or 12,000.");
    }

    /**
     * Parses Spark's "size / records" cell, which is empty for a task that read nothing. The units are binary, though
     * Spark before 3.0 wrote them as KB.
     */
    static Read shuffleRead(String cell, String place) {
        if (cell.isEmpty()) {
            return new Read(0, 0L);
        }
        String size = StringUtils.substringBefore(cell, "/").strip();
        double bytes = Units.bytes(
                        size.replaceFirst("(\\d),(\\d{1,2}\\D)", "$1.$2").replaceFirst("(?i)([kmgtp])b$", "$1iB"))
                .orElseThrow(
                        () -> new UserException(
                                place + ": " + Printable.quoted(cell)
                                        + " is not a size and records, as in 1.2 GiB / 3400. Check that the row's cells have not shifted."));
        String records = StringUtils.substringAfter(cell, "/").strip();
        return new Read(Math.round(bytes), cell.contains("/") ? whole(records, TableColumn.RECORDS, place) : null);
    }

    static double seconds(String cell, boolean decimalComma, String place) {
        String pointed = decimalComma && cell.matches("[\\d.,]+")
                ? cell.replace(".", "").replace(',', '.')
                : cell.indexOf(',') < 0 ? cell : cell.replaceFirst("^(\\d+),(\\d{1,2} ?[a-z]+)$", "$1.$2");
        OptionalDouble plain = TypedNumbers.decimal(pointed);
        return (plain.isPresent() ? plain : Units.seconds(pointed))
                .orElseThrow(() -> new UserException(place + ": " + Printable.quoted(cell)
                        + " is not a time in seconds. Write it as 90, 90.5, 1m 30s or 0:01:30."));
    }

    /**
     * Parses a date and time, or returns empty for any other format, such as a spreadsheet's. That is no error, since
     * only differences between times matter and tasks can be scheduled without them.
     */
    static OptionalDouble clockMillis(String cell) {
        Matcher clock = CLOCK.matcher(cell);
        try {
            return clock.matches()
                    ? OptionalDouble.of((double) LocalDateTime.parse(clock.replaceFirst("$1-$2-$3T$4"))
                            .toInstant(ZoneOffset.UTC)
                            .toEpochMilli())
                    : OptionalDouble.empty();
        } catch (DateTimeException e) {
            return OptionalDouble.empty();
        }
    }
}
