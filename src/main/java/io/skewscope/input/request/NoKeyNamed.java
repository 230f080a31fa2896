package io.skewscope.input.request;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.util.List;

/** The input has columns, and the user named none of them as the key. */
public final class NoKeyNamed extends UserException {
    /** What selects each column: its name, or its position if the name would not do. */
    public final List<String> selectors;

    /** Whether the columns are fields, which a row may lack. */
    public final boolean areFields;

    private NoKeyNamed(String place, List<String> names, List<String> selectors, boolean areFields) {
        super(
                "%s: name the key's column with %s%s, or take the key from each line with %s. `skewscope columns` shows which columns would be skewed.",
                place,
                Setting.KEY,
                names.isEmpty() ? "" : " (found " + Printable.list(names) + ")",
                Setting.KEY_PATTERN);
        this.selectors = selectors;
        this.areFields = areFields;
    }

    public static NoKeyNamed amongColumns(String place, List<String> names) {
        return new NoKeyNamed(place, names, Columns.selectors(names), false);
    }

    public static NoKeyNamed amongFields(String place, List<String> names) {
        return new NoKeyNamed(place, names, names, true);
    }
}
