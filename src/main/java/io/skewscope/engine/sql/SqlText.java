package io.skewscope.engine.sql;

import static java.util.stream.Collectors.joining;

import io.skewscope.base.text.Printable;
import io.skewscope.key.Key;
import io.skewscope.key.KeyType;
import java.util.HexFormat;
import java.util.Locale;

/** Writes users' names and keys as SQL. */
final class SqlText {
    private SqlText() {}

    /** Returns whether a name can stand between backticks, where nothing can be escaped. */
    static boolean isQuotable(String name) {
        return name.codePoints().allMatch(SqlText::isPlain);
    }

    /** Writes a column reference after {@code prefix}, which is empty or ends in a dot. */
    static String quoted(String prefix, String name) {
        return prefix + "`" + name.replace("`", "``") + "`";
    }

    static String literal(KeyType type, Key value) {
        String title = type.title().toUpperCase(Locale.ROOT);
        if (type.isBinary() || (type.isText() && !value.isUtf8())) {
            return "CAST(unhex('" + HexFormat.of().formatHex(value.toBytes()) + "') AS "
                    + (type.isBinary() ? "BINARY" : "STRING") + ")";
        }
        if (type.isText()) {
            return string(value.text());
        }
        return type.safeDigits() > 0
                ? type.display(value)
                : "CAST(" + string(type.literalText(value)) + " AS " + title + ")";
    }

    static String string(String text) {
        return text.codePoints()
                .mapToObj(letter -> letter == '\'' || letter == '\\'
                        ? "\\" + (char) letter
                        : isPlain(letter) ? Character.toString(letter) : escaped(letter))
                .collect(joining("", "'", "'"));
    }

    private static String escaped(int letter) {
        return Character.toString(letter)
                .chars()
                .mapToObj(unit -> String.format("\\u%04x", unit))
                .collect(joining());
    }

    /**
     * Returns whether a character needs no escape. SQL shells split statements at semicolons and substitute ${...},
     * even inside quotes.
     */
    private static boolean isPlain(int letter) {
        return Printable.isVisible(letter) && letter != ';' && letter != '$';
    }
}
