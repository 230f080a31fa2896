package io.skewscope.report.words;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says how much a report shows.
 *
 * @param rows how many partitions to list; null for as many as fit one screen
 */
public record View(@Nullable Integer rows, boolean colour, Syntax syntax) {
    public boolean showsAll() {
        return rows != null && rows == Integer.MAX_VALUE;
    }

    public String flag(Setting setting) {
        return syntax.flag(setting);
    }

    /** Returns the first {@code rows} items, or all if no limit was set, for a format that lists all by default. */
    public <T> List<T> first(List<T> items) {
        return items.subList(0, Math.min(items.size(), requireNonNullElse(rows, Integer.MAX_VALUE)));
    }
}
