package io.skewscope.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.input.text.Swar;
import io.skewscope.key.bytes.Utf8;
import io.skewscope.key.bytes.Words;
import java.util.HexFormat;

/**
 * Checks the syntax of JSON strings, numbers and literals in raw bytes. Each method takes a start offset and returns
 * the end offset, or {@link #DOUBT} if it cannot confirm the syntax.
 */
final class JsonScalars {
    static final int DOUBT = -1;

    private static final int MOST_DIGITS = 200;
    private static final long TRUE = Words.at("true\0\0\0\0".getBytes(UTF_8), 0);
    private static final long FALSE = Words.at("false\0\0\0".getBytes(UTF_8), 0);
    private static final long NULL = Words.at("null\0\0\0\0".getBytes(UTF_8), 0);

    private final byte[] bytes;

    /** The offset of the most recent escape. */
    int lastEscape = -1;

    /** Whether the most recent number had no fraction or exponent. */
    boolean isWhole;

    JsonScalars(byte[] bytes) {
        this.bytes = bytes;
    }

    int end(int from) {
        byte first = bytes[from];
        if (first == '"') {
            int stop = Swar.nextInJsonString(bytes, from + 1);
            return bytes[stop] == '"' ? stop + 1 : restOfString(stop);
        }
        return first <= '9' ? number(from) : literal(from);
    }

    private int literal(int from) {
        long word = Words.at(bytes, from);
        return (int) word == TRUE || (int) word == NULL
                ? from + 4
                : (word & 0xff_ffff_ffffL) == FALSE ? from + 5 : DOUBT;
    }

    private int restOfString(int firstStop) {
        for (int at = firstStop; ; at = Swar.nextInJsonString(bytes, at)) {
            if (bytes[at] == '"') {
                return at + 1;
            }
            at = bytes[at] == '\\' ? escape(at + 1) : pastAscii(at);
            if (at == DOUBT) {
                return DOUBT;
            }
        }
    }

    private int pastAscii(int from) {
        int at = from;
        while (bytes[at] < 0) {
            at++;
        }
        return at > from && Utf8.isValid(bytes, from, at) ? at : DOUBT;
    }

    private int escape(int letter) {
        lastEscape = letter;
        if (bytes[letter] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[letter]) >= 0 ? letter + 1 : DOUBT;
        }
        for (int at = letter + 1; at < letter + 5; at++) {
            if (!HexFormat.isHexDigit(bytes[at])) {
                return DOUBT;
            }
        }
        return letter + 5;
    }

    private int number(int from) {
        int first = bytes[from] == '-' ? from + 1 : from;
        int at = Swar.afterDigits(bytes, first);
        if (at == first || (bytes[first] == '0' && at > first + 1)) {
            return DOUBT;
        }
        int end = bytes[at] == ',' ? at : fraction(at);
        isWhole = end == at;
        return end - from > MOST_DIGITS ? DOUBT : end;
    }

    private int fraction(int from) {
        int at = bytes[from] == '.' ? digits(from + 1) : from;
        return at == DOUBT || (bytes[at] | 0x20) != 'e'
                ? at
                : digits(bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1);
    }

    private int digits(int from) {
        int at = Swar.afterDigits(bytes, from);
        return at > from ? at : DOUBT;
    }
}
