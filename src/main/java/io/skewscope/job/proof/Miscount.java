package io.skewscope.job.proof;

import io.skewscope.base.error.Message;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import java.io.Serializable;

/** A row that one result has more often than another, spelled by {@link RowText}. */
public record Miscount(String row, long own, long others) implements Serializable {
    private static final int SHOWN_COLUMNS = 160;

    boolean isLost() {
        return own > others;
    }

    /** {@code where} says which run the other is, as "under the remedy". */
    public Message describe(String where) {
        return Message.of(
                "The record %s comes %s as the job is, and %s %s.",
                Printable.quoted(RowText.shown(row), SHOWN_COLUMNS),
                Figures.count((double) own, "time"),
                Figures.count((double) others, "time"),
                where);
    }
}
