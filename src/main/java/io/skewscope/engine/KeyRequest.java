package io.skewscope.engine;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.key.TypeName;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for the key's type.
 *
 * @param types the column types, or empty for the default
 * @param nullSpellings the texts that stand for null, or null for the engine's own
 * @param timeZone the session's time zone, or null for UTC
 */
public record KeyRequest(
        List<TypeName> types,
        @Nullable String className,
        String separator,
        @Nullable List<String> nullSpellings,
        @Nullable String timeZone) {
    public KeyRequest withTypes(List<TypeName> others) {
        return new KeyRequest(others, null, separator, nullSpellings, timeZone);
    }

    /** Returns a copy with the given time zone, unless the user named one. */
    public KeyRequest orInZone(@Nullable String other) {
        return new KeyRequest(types, className, separator, nullSpellings, timeZone != null ? timeZone : other);
    }

    public ZoneId zone() {
        try {
            return timeZone == null ? ZoneOffset.UTC : ZoneId.of(timeZone, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new UserException(
                    Message.of(
                            "%s %s is no time zone. Write it as UTC, America/New_York or +05:30.",
                            Setting.TIME_ZONE, Printable.quoted(String.valueOf(timeZone))),
                    e);
        }
    }
    /** Returns one type for each column. A single type applies to all columns. */
    public static <T> List<T> forColumns(List<T> types, int columns) {
        if (types.size() != 1 && types.size() != columns) {
            throw new UserException(
                    "%s names %s types for %s. Give one for each %s.",
                    Setting.KEY_TYPE, types.size(), Figures.count(columns, "key column"), Setting.KEY);
        }
        return types.size() == columns ? types : Collections.nCopies(columns, types.get(0));
    }
}
