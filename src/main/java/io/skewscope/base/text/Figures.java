package io.skewscope.base.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Formats numbers for people, the same in every locale. */
public final class Figures {
    private static final String[] COUNT_UNITS = {"", "k", "M", " billion", " trillion"};
    private static final String[] SIZE_UNITS = {" B", " kB", " MB", " GB", " TB", " PB"};

    private Figures() {}

    /** Formats a number in full, as in 12,511. */
    public static String exact(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Formats a count in full below a million, and as in 4.44M from there on. */
    public static String count(double number) {
        return number < 999_999.5 ? exact(Math.round(number)) : scaled(number, COUNT_UNITS);
    }

    /** Formats a count with its noun, as in "1 key" or "62 keys". */
    public static String count(double number, String noun) {
        return count(number) + " " + noun + (Math.round(number) == 1 ? "" : "s");
    }

    /** Formats a size in decimal units, as in 364 kB. */
    public static String size(double bytes) {
        return scaled(bytes, SIZE_UNITS);
    }

    /** Formats a size in the binary units that settings use, as in 256 MiB. */
    public static String binarySize(double bytes) {
        int power = (int) Math.max(0, Math.min(4, Math.floor(Math.log(bytes) / Math.log(1024) + 1e-9)));
        return decimal(bytes / Math.pow(1024, power), 2)
                + List.of(" B", " KiB", " MiB", " GiB", " TiB").get(power);
    }

    /** Formats a time as in 214ms, 8.5s, 4min 27s, 60min or 3h 30min. A bare "m" could be read as millions. */
    public static String duration(double seconds) {
        if (seconds == 0) {
            return "0s";
        }
        if (seconds < 0.9995) {
            return seconds < 0.001 ? "<1ms" : Math.round(seconds * 1000) + "ms";
        }
        if (seconds < 99.95) {
            return decimal(seconds, 1) + "s";
        }
        long whole = Math.round(seconds);
        if (whole < 600) {
            return whole / 60 + "min" + (whole % 60 == 0 ? "" : " " + whole % 60 + "s");
        }
        if (whole < 6000) {
            return decimal(seconds / 60, 1) + "min";
        }
        long minutes = Math.round(seconds / 60);
        return exact(minutes / 60) + "h" + (minutes % 60 == 0 ? "" : " " + minutes % 60 + "min");
    }

    /** Formats a fraction as in 16.7%. It never rounds to 0% or to 100%. */
    public static String percent(double fraction) {
        if (fraction > 0 && fraction < 0.0005) {
            return "<0.1%";
        }
        if (fraction >= 0.9995 && fraction < 1 - 1e-9) {
            return ">99.9%";
        }
        return decimal(100 * fraction, 1) + "%";
    }

    /** Formats a ratio as in 6x or 1.04x. */
    public static String ratio(double ratio) {
        return decimal(ratio, ratio < 2 ? 2 : ratio < 100 ? 1 : 0) + "x";
    }

    /** Formats a number with at most {@code places} decimals, without trailing zeros. */
    public static String decimal(double number, int places) {
        return BigDecimal.valueOf(number)
                .setScale(places, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String scaled(double number, String[] units) {
        double rest = number;
        int unit = 0;
        while (rest >= 999.5 && unit < units.length - 1) {
            rest /= 1000;
            unit++;
        }
        return decimal(rest, rest < 10 ? 2 : rest < 100 ? 1 : 0) + units[unit];
    }
}
