package io.skewscope.report.words;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says how much a report shows.
 *
 * @param rows how many rows the user asked for, or null for as many as suit the medium
 */
public record View(@Nullable Integer rows, Medium medium, Syntax syntax) {
    /** This limit on a table's rows keeps a web page small. CSV and JSON have them all. */
    public static final int ROWS_OF_A_PAGE = 200;

    public enum Medium {
        PLAIN,
        COLOUR,
        /** A web page, which has room for every column and for exact figures. */
        WEB
    }

    public boolean isWeb() {
        return medium == Medium.WEB;
    }

    /** Returns whether the report is kept to one screen. */
    public boolean isBrief() {
        return rows == null && !isWeb();
    }

    public boolean showsAll() {
        return isWeb() || (rows != null && rows == Integer.MAX_VALUE);
    }

    /** Returns how many rows to list of a table that has {@code onAScreen} by default. */
    public int rowsOr(int onAScreen) {
        return requireNonNullElse(rows, isWeb() ? ROWS_OF_A_PAGE : onAScreen);
    }

    /** Returns the width of a name, which a screen must cut shorter. */
    public int width(int onAScreen) {
        return isWeb() ? 2 * onAScreen : onAScreen;
    }

    public String flag(Setting setting) {
        return syntax.flag(setting);
    }

    /** Returns the first {@code rows} items, or all if no limit was set, for a format that lists all by default. */
    public <T> List<T> first(List<T> items) {
        return items.subList(0, Math.min(items.size(), requireNonNullElse(rows, Integer.MAX_VALUE)));
    }
}
