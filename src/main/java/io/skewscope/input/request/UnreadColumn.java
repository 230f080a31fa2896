package io.skewscope.input.request;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;

/** A selected column has a type that can't be a key here, such as a list or a struct. */
public final class UnreadColumn extends UserException {
    public final String column;

    public UnreadColumn(String fileName, String column, Object type) {
        super(
                "%s: the column %s has the type %s, which is not read. Strings, binary, numbers, booleans, dates and timestamps are; cast it to one of those, or pass the query with %s.",
                fileName,
                Printable.quoted(column),
                Printable.cut(Printable.escaped(String.valueOf(type)), 60),
                Setting.SQL);
        this.column = column;
    }
}
