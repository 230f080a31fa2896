package io.skewscope.input.request;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The user's overrides of the defaults for parsing text.
 *
 * @param delimiter the delimiter, or null to detect it
 * @param quote the quote character, null for the usual one, or empty for none
 * @param escape the escape character, or null if a quote is escaped by doubling it
 */
public record TextOptions(
        @Nullable String delimiter,
        @Nullable String quote,
        @Nullable String escape,
        String encoding,
        Set<Flag> flags) implements Serializable {
    public static final TextOptions DEFAULT = new TextOptions(null, null, null, "UTF-8", Set.of());

    public enum Flag {
        HEADER,
        NO_HEADER,
        /** Treats a column that looks like counts as plain data. */
        NO_COUNTS,
        MISSING_AS_NULL,
        SKIP_BAD_ROWS
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public TextOptions with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new TextOptions(delimiter, quote, escape, encoding, more);
    }
}
