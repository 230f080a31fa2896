package io.skewscope.key;

import io.skewscope.base.text.Printable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key as reports show it. */
public record KeyLabel(String text, List<@Nullable String> columns, boolean isNull) {
    /** Returns the key in quotes, safe for a terminal. A real null has no quotes, to tell it from the text "NULL". */
    public String quoted() {
        return isRealNull() ? text : Printable.quoted(text);
    }

    public String quoted(int width) {
        return isRealNull() ? Printable.cut(text, width) : Printable.quoted(text, width);
    }

    private boolean isRealNull() {
        return columns.stream().allMatch(Objects::isNull);
    }

    /** Returns whether some engine or exporter writes null as this text. */
    public static boolean looksLikeNull(String text) {
        return text.length() < 32
                && text.matches(
                        "(?i)|null|none|nil|n/a|nan|\\\\{1,2}N|<null>|\\(null\\)|<NA>|__HIVE_DEFAULT_PARTITION__");
    }
}
