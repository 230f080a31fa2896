package io.skewscope.input.request;

import io.skewscope.base.error.Argument;
import io.skewscope.base.error.Setting;
import java.io.Serializable;
import java.util.List;

/** The files to read, the columns to take, and the options for parsing text. */
public record InputRequest(List<String> paths, Selection selection, TextOptions text) implements Serializable {
    public InputRequest withPaths(List<String> others) {
        return new InputRequest(others, selection, text);
    }

    public InputRequest withSelection(Selection other) {
        return new InputRequest(paths, other, text);
    }

    public InputRequest with(TextOptions.Flag flag) {
        return new InputRequest(paths, selection, text.with(flag));
    }

    /** Returns the request for the reading that a guess passed over, given its option. A few rows that do not fit that reading are skipped. */
    public InputRequest rivalOf(Argument rival) {
        InputRequest other = rival.setting() == Setting.COUNT
                ? withSelection(selection.withCount(rival.value())).with(TextOptions.Flag.KEEP_TOTALS)
                : new InputRequest(paths, selection, text.with(rival));
        return other.with(TextOptions.Flag.SKIP_BAD_ROWS).with(TextOptions.Flag.TRIAL);
    }
}
