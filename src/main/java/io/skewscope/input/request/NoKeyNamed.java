package io.skewscope.input.request;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.util.List;

/** The input has columns, and the user named none of them as the key. */
public final class NoKeyNamed extends UserException {
    public final List<String> columns;

    public NoKeyNamed(String place, List<String> columns) {
        super(
                "%s: name the key's column with %s%s, or take the key from each line with %s. `skewscope columns` shows which columns would be skewed.",
                place,
                Setting.KEY,
                columns.isEmpty() ? "" : " (found " + Printable.list(columns) + ")",
                Setting.KEY_PATTERN);
        this.columns = columns;
    }
}
