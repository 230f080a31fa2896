package io.skewscope.engine.hadoop.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.util.stream.IntStream;

/** Writes any key as a Java expression in plain ASCII, so that it survives every editor and compiler setting. */
final class JavaLiterals {
    /** A piece of this many chars is well within the limit of 65,535 bytes for a string constant. */
    private static final int PIECE_CHARS = 8000;

    private JavaLiterals() {}

    static String key(WritableType type, Key key) {
        String number = type.isNumber() ? type.display(key) : "";
        String argument = switch (type) {
            case INT, VINT -> number;
            case LONG, VLONG -> number + "L";
            case FLOAT ->
                Double.isFinite(Numbers.asDouble(key)) ? number + "f" : "Float.parseFloat(" + string(number) + ")";
            case DOUBLE ->
                Double.isFinite(Numbers.asDouble(key)) ? number : "Double.parseDouble(" + string(number) + ")";
            case JAVA_STRING -> string(key.text());
            case TEXT -> key.isUtf8() ? string(key.text()) : bytes(key);
            case BYTES -> bytes(key);
        };
        return type == WritableType.JAVA_STRING ? argument : "new " + type.title() + "(" + argument + ")";
    }

    private static String bytes(Key key) {
        return string(new String(key.toBytes(), ISO_8859_1))
                + ".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1)";
    }

    static String string(String text) {
        if (text.length() > PIECE_CHARS) {
            return IntStream.iterate(0, at -> at < text.length(), at -> at + PIECE_CHARS)
                    .mapToObj(at -> string(text.substring(at, Math.min(text.length(), at + PIECE_CHARS))))
                    .collect(joining(",\n                ", "String.join(\"\",\n                ", ")"));
        }
        StringBuilder literal = new StringBuilder("\"");
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            int named = "\"\\\n\r\t".indexOf(letter);
            if (named >= 0) {
                literal.append('\\').append("\"\\nrt".charAt(named));
            } else {
                literal.append(
                        letter >= ' ' && letter < 0x7f
                                ? String.valueOf(letter)
                                : String.format("\\u%04x", (int) letter));
            }
        }
        return literal.append('"').toString();
    }
}
