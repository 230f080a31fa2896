package io.skewscope.base.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jline.utils.WCWidth;

/** Makes user text safe to show, so that it can't move the cursor, reorder a line or hide a character. */
public final class Printable {
    private static final int QUOTED_COLUMNS = 32;
    private static final int LISTED_NAMES = 30;

    private Printable() {}

    /** Returns the text in double quotes, escaped, and cut to a width that suits a sentence. */
    public static String quoted(String text) {
        return quoted(text, QUOTED_COLUMNS);
    }

    public static String quoted(String text, int columns) {
        // Take enough to fill the width, to avoid escaping megabytes that won't be shown.
        String start = text.substring(0, Math.min(text.length(), 8 * columns));
        String shown = cut(escaped(start), columns - 2);
        return '"' + shown + (start.length() < text.length() && !shown.endsWith("…") ? "…" : "") + '"';
    }

    /** Capitalises Skewscope's own words to start a sentence. */
    public static String capitalised(String words) {
        return Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    /** Joins names with commas. A very long list is cut after its first names. */
    public static String list(List<String> names) {
        String first = names.stream()
                .limit(LISTED_NAMES)
                .map(name -> cut(escaped(name), 60))
                .collect(joining(", "));
        return names.size() > LISTED_NAMES ? first + " and " + (names.size() - LISTED_NAMES) + " more" : first;
    }

    /** Writes control and invisible characters as escapes. */
    public static String escaped(String text) {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            int letter = text.codePointAt(at);
            at += Character.charCount(letter);
            if (isVisible(letter)) {
                out.appendCodePoint(letter);
            } else if ("\n\r\t".indexOf(letter) >= 0) {
                out.append('\\').append("nrt".charAt("\n\r\t".indexOf(letter)));
            } else {
                out.append(String.format(letter < 0x80 ? "\\x%02x" : "\\u%04x", letter));
            }
        }
        return out.toString();
    }

    public static boolean isVisible(int letter) {
        return switch (Character.getType(letter)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }

    /** Returns the terminal columns that the text takes: two for 研, none for a combining accent. */
    public static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            width += width(text.codePointAt(at));
        }
        return width;
    }

    /** Returns the text, cut with an ellipsis if it is wider than {@code columns}. */
    public static String cut(String text, int columns) {
        return width(text) <= columns ? text : fitting(text, columns - 1) + "…";
    }

    /** Returns the longest prefix of the text that fits in {@code columns}. */
    public static String fitting(String text, int columns) {
        int end = 0;
        for (int used = 0; end < text.length(); end += Character.charCount(text.codePointAt(end))) {
            used += width(text.codePointAt(end));
            if (used > columns) {
                break;
            }
        }
        return text.substring(0, end);
    }

    private static int width(int letter) {
        return letter < 0x7f ? 1 : Math.max(0, WCWidth.wcwidth(letter));
    }
}
