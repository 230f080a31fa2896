package io.skewscope.base.text;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Reads numbers as people type them and as spreadsheets save them. What is ambiguous is not guessed. */
public final class TypedNumbers {
    /** The largest count accepted. Sums stay exact in a double up to 2^53, which is about nine times this. */
    public static final long MAX_WHOLE = 1_000_000_000_000_000L;

    private static final Pattern GROUPED = Pattern.compile(
            "[1-9]\\d{0,2}([,_'’ \u00a0\u202f])\\d{3}(\\1\\d{3}){0,6}(\\.0+)?" // 12,511 and 12 511
                    + "|[1-9]\\d?(,\\d{2}){1,8},\\d{3}"); // 12,51,100, as in India
    private static final Pattern DOT_GROUPED = Pattern.compile("[1-9]\\d{0,2}(\\.\\d{3}){1,6}(,0+)?");
    private static final Pattern ZERO_DECIMAL_COMMA = Pattern.compile("\\d+,0{1,2}");
    private static final Pattern PLAIN = Pattern.compile("\\+?\\d{1,30}(\\.\\d{0,30})?([eE]\\+?\\d{1,2})?");

    private TypedNumbers() {}

    /**
     * Parses a count such as 12511, 12,511, 12 511, 12511.0 or 1.2511E4. A count has no fraction, so 12.511 can only be
     * 12,511; but 12.000 could be twelve or twelve thousand, and is refused.
     */
    public static OptionalLong whole(String typed) {
        String text = typed.strip();
        if (DOT_GROUPED.matcher(text).matches()) {
            if (text.endsWith(".000") && text.indexOf('.') == text.length() - 4) {
                return OptionalLong.empty();
            }
            text = text.replaceFirst(",0+$", "").replace(".", "");
        } else if (GROUPED.matcher(text).matches()) {
            text = text.replaceAll("[^\\d.]", "");
        } else if (ZERO_DECIMAL_COMMA.matcher(text).matches()) {
            text = text.replace(',', '.');
        }
        if (!PLAIN.matcher(text).matches()) {
            return OptionalLong.empty();
        }
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        return number.scale() > 0 || number.compareTo(BigDecimal.valueOf(MAX_WHOLE)) > 0
                ? OptionalLong.empty()
                : OptionalLong.of(number.longValue());
    }

    /**
     * Returns whether the text has one dot that {@link #whole} takes for a thousands separator, as in 1.200. That
     * reading is right only in some files.
     */
    public static boolean mayBeFraction(String typed) {
        return typed.strip().matches("[1-9]\\d{0,2}\\.\\d{3}");
    }

    /** Parses a number with a decimal point and optional thousands separators, such as 12.5 or 12,571.5. */
    public static OptionalDouble decimal(String typed) {
        String text = typed.strip();
        if (text.matches("[1-9]\\d{0,2}([,_'’ \u00a0\u202f]\\d{3}){1,6}(\\.\\d+)?")) {
            text = text.replaceAll("[^\\d.]", "");
        }
        return text.matches("\\+?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d{1,2})?")
                ? OptionalDouble.of(Double.parseDouble(text))
                : OptionalDouble.empty();
    }
}
