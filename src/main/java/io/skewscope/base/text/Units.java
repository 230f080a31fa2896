package io.skewscope.base.text;

import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads quantities with units: 10s, 1m 30s, 2TB, 100M. */
public final class Units {
    private static final Pattern QUANTITY =
            Pattern.compile("\\s*([\\d.][\\d.,_]*(?:[eE][+-]?\\d+)?)\\s*([a-zA-Z]*),?\\s*");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,4}):([0-5]\\d):([0-5]\\d(?:\\.\\d+)?)");
    private static final Pattern SIZE_UNIT = Pattern.compile("(?:([kmgtp])(i?))?b");

    private Units() {}

    /** Parses a time such as "90", "1.5m", "0:01:30", or Hadoop's "1mins, 30sec". */
    public static OptionalDouble seconds(String typed) {
        Matcher clock = CLOCK.matcher(typed.strip());
        if (clock.matches()) {
            return OptionalDouble.of(3600.0 * Integer.parseInt(clock.group(1))
                    + 60.0 * Integer.parseInt(clock.group(2))
                    + Double.parseDouble(clock.group(3)));
        }
        Matcher part = QUANTITY.matcher(typed);
        double total = 0;
        int end = 0;
        while (part.region(end, typed.length()).lookingAt()) {
            boolean whole = end == 0 && part.end() == typed.length();
            OptionalDouble number = TypedNumbers.decimal(part.group(1));
            OptionalDouble unit = whole && part.group(2).isEmpty() ? OptionalDouble.of(1) : secondsIn(part.group(2));
            if (number.isEmpty() || unit.isEmpty()) {
                return OptionalDouble.empty();
            }
            total += number.getAsDouble() * unit.getAsDouble();
            end = part.end();
        }
        return end > 0 && end == typed.length() ? OptionalDouble.of(total) : OptionalDouble.empty();
    }

    public static OptionalDouble secondsIn(String unit) {
        return switch (unit.strip().toLowerCase(Locale.ROOT)) {
            case "ms" -> OptionalDouble.of(0.001);
            case "s", "sec", "secs", "second", "seconds" -> OptionalDouble.of(1);
            case "m", "min", "mins", "minute", "minutes" -> OptionalDouble.of(60);
            case "h", "hr", "hrs", "hour", "hours" -> OptionalDouble.of(3600);
            default -> OptionalDouble.empty();
        };
    }

    /** Parses a size with a unit: 20MB is decimal and 20MiB is binary. */
    public static OptionalDouble bytes(String typed) {
        Matcher quantity = QUANTITY.matcher(typed);
        if (!quantity.matches()) {
            return OptionalDouble.empty();
        }
        Matcher unit = SIZE_UNIT.matcher(quantity.group(2).toLowerCase(Locale.ROOT));
        if (!unit.matches()) {
            return OptionalDouble.empty();
        }
        int power = unit.group(1) == null ? 0 : "kmgtp".indexOf(unit.group(1)) + 1;
        return times(quantity.group(1), Math.pow("i".equals(unit.group(2)) ? 1024 : 1000, power));
    }

    /** Parses an amount of memory as Java, YARN and Spark write it: 4g, 4GB and 4GiB are all binary. */
    public static OptionalDouble memory(String typed, double bareUnit) {
        String size = typed.strip().toLowerCase(Locale.ROOT);
        return size.matches("[\\d.,_]+")
                ? times(size, bareUnit)
                : bytes(size.replaceFirst("i?b$", "").replaceFirst("([kmgtp])$", "$1i") + "b");
    }

    /** Parses a number such as 1000000, 1,000,000, 1e6 or 1M. */
    public static OptionalDouble number(String typed) {
        Matcher quantity = QUANTITY.matcher(typed);
        if (!quantity.matches()) {
            return OptionalDouble.empty();
        }
        return switch (quantity.group(2)) {
            case "" -> times(quantity.group(1), 1);
            case "k", "K" -> times(quantity.group(1), 1e3);
            case "M" -> times(quantity.group(1), 1e6);
            case "G" -> times(quantity.group(1), 1e9);
            default -> OptionalDouble.empty();
        };
    }

    private static OptionalDouble times(String number, double factor) {
        OptionalDouble parsed = TypedNumbers.decimal(number);
        return parsed.isPresent() ? OptionalDouble.of(parsed.getAsDouble() * factor) : parsed;
    }
}
