package io.skewscope.input.text;

import org.apache.commons.csv.CSVFormat;

/**
 * The delimiter and quote of a text. Text is handled with one char for each byte, so that a key stays exactly as it was
 * stored.
 *
 * @param delimiter the delimiter, or empty if each line is one field
 * @param quote an ASCII character, or {@link #NO_QUOTE}
 */
public record Dialect(String delimiter, int quote) {
    /** Stands for no quote character, since it equals no byte. */
    public static final int NO_QUOTE = 0x100;

    public static final Dialect LINES = new Dialect("", NO_QUOTE);

    /** Returns a format that tolerates malformed text and gives a record for every line, including blank ones. */
    public CSVFormat.Builder lenient() {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter.isEmpty() ? "\uffff" : delimiter)
                .setQuote(quote == NO_QUOTE ? null : Character.valueOf((char) quote))
                .setTrailingData(true)
                .setLenientEof(true);
    }

    /** Returns whether a field starts at this offset, which must be outside quotes. */
    boolean startsField(byte[] bytes, int at) {
        return at == 0
                || bytes[at - 1] == '\n'
                || bytes[at - 1] == '\r'
                || hasDelimiter(bytes, at - delimiter.length(), at);
    }

    public boolean hasDelimiter(byte[] bytes, int at, int end) {
        boolean found = !delimiter.isEmpty() && at >= 0 && at + delimiter.length() <= end;
        for (int next = 0; found && next < delimiter.length(); next++) {
            found = bytes[at + next] == (byte) delimiter.charAt(next);
        }
        return found;
    }
}
