package io.skewscope.input.request;

import io.skewscope.base.error.Argument;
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
        KEEP_TOTALS,
        KEEP_EMPTY_ROWS,
        SKIP_EMPTY_ROWS,
        MISSING_AS_NULL,
        /** Takes a JSON list or object as its text, in whatever field. */
        NESTED_AS_TEXT,
        SKIP_BAD_ROWS,
        /** Gives up once many rows are bad, since the file is then not meant to be read this way. */
        TRIAL
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public TextOptions with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new TextOptions(delimiter, quote, escape, encoding, more);
    }

    /** Returns these options as they would be had the user also passed the argument. */
    TextOptions with(Argument argument) {
        return switch (argument.setting()) {
            case DELIMITER -> new TextOptions(argument.value(), quote, escape, encoding, flags);
            case QUOTE -> new TextOptions(delimiter, argument.value(), escape, encoding, flags);
            case HEADER -> with(Flag.HEADER);
            case NO_HEADER -> with(Flag.NO_HEADER);
            case EMPTY_ROWS -> with(Flag.KEEP_EMPTY_ROWS);
            default -> throw new IllegalArgumentException(argument.toString());
        };
    }
}
