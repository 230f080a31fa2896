package io.skewscope.input.request;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about text, where the defaults are wrong.
 *
 * @param delimiter null to find it out
 * @param quote null for the usual one, and empty for none
 * @param escape null where a quote is escaped by doubling it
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
        /** A column that looks like counts is plain data. */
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
