package io.skewscope.job.proof;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.PrimitiveIterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Spells a result's row so that its doubles can be compared apart from the rest. The spelling is the row's text with a
 * mark in place of each double, and then the doubles in hex. So rows that differ only in doubles sort side by side, by
 * their first double. Spark's tasks use this class too.
 */
public final class RowText {
    private static final char MARK = '\uffff';
    private static final char END_OF_TEXT = '\0';
    private static final int HEX_DIGITS = 16;

    private static final Pattern FRACTION =
            Pattern.compile("(?<![\\w.])-?\\d{1,20}\\.\\d{1,20}([eE][-+]?\\d{1,3})?(?![\\w.])");

    /** A number with more significant digits is no double, and would lose some as one. */
    private static final int MOST_DIGITS = 17;

    /** Adding 10 million doubles in another order moves their sum by about a tenth of this share. */
    private static final double ROUNDING = 1e-9;

    /** Rounding leaves a long tail of digits, so two shorter numbers that differ were meant to. */
    private static final int DIGITS_OF_ROUNDING = 13;

    private final StringBuilder text = new StringBuilder();
    private final StringBuilder doubles = new StringBuilder();

    public RowText exact(String part) {
        text.append(part);
        return this;
    }

    public RowText number(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        text.append(MARK);
        doubles.append(HexFormat.of().toHexDigits(bits < 0 ? ~bits : bits | Long.MIN_VALUE));
        return this;
    }

    /** Adds text in which each number with a decimal point may be a double. */
    public RowText withNumbers(String part) {
        int done = 0;
        for (Matcher found = FRACTION.matcher(part); found.find(); ) {
            if (digits(found.group()) <= MOST_DIGITS) {
                exact(part.substring(done, found.start())).number(Double.parseDouble(found.group()));
                done = found.end();
            }
        }
        return exact(part.substring(done));
    }

    public String spelled() {
        return text.toString() + END_OF_TEXT + doubles;
    }

    public static String withoutDoubles(String spelled) {
        return spelled.substring(0, spelled.lastIndexOf(END_OF_TEXT));
    }

    private static double[] doubles(String spelled) {
        int start = spelled.lastIndexOf(END_OF_TEXT) + 1;
        return IntStream.range(0, (spelled.length() - start) / HEX_DIGITS)
                .mapToLong(at ->
                        HexFormat.fromHexDigitsToLong(spelled, start + HEX_DIGITS * at, start + HEX_DIGITS * (at + 1)))
                .mapToDouble(bits -> Double.longBitsToDouble(bits < 0 ? bits & Long.MAX_VALUE : ~bits))
                .toArray();
    }

    /** Returns the row as the job wrote it. */
    public static String shown(String spelled) {
        PrimitiveIterator.OfDouble each = Arrays.stream(doubles(spelled)).iterator();
        return Pattern.compile(String.valueOf(MARK))
                .matcher(withoutDoubles(spelled))
                .replaceAll(mark -> each.hasNext() ? Double.toString(each.nextDouble()) : mark.group());
    }

    /** Returns whether two rows differ by rounding at most: 0.3 is 0.30000000000000004, but 1e8 is not 1e8 + 3. */
    public static boolean areAlike(String one, String other) {
        double[] own = doubles(one);
        double[] others = doubles(other);
        return own.length == others.length
                && IntStream.range(0, own.length).allMatch(at -> areAlike(own[at], others[at]))
                && withoutDoubles(one).equals(withoutDoubles(other));
    }

    public static boolean areAlike(double one, double other) {
        if (Double.compare(one, other) == 0) {
            return true;
        }
        boolean areExact = one == Math.rint(one) && other == Math.rint(other) && Math.ulp(one) <= 1;
        return !areExact
                && Math.abs(one - other) <= ROUNDING * Math.min(Math.abs(one), Math.abs(other))
                && Math.max(digits(Double.toString(one)), digits(Double.toString(other))) >= DIGITS_OF_ROUNDING;
    }

    private static int digits(String number) {
        return new BigDecimal(number).stripTrailingZeros().precision();
    }
}
