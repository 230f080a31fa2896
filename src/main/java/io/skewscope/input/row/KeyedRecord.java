package io.skewscope.input.row;

import io.skewscope.key.Key;
import io.skewscope.key.count.Tally;
import org.jspecify.annotations.Nullable;

/**
 * The record that a mapper emits for one row. One object is reused for every row, so callers must keep no part of it.
 */
public final class KeyedRecord {
    static final int KEY = 0;
    static final int VALUE = 1;

    final Row cells = new Row(1);
    private final Key[] views = {Key.of(""), Key.of("")};
    long records;
    long valueBytes;

    /** Returns the key as the input spells it, packed by {@code Cells}. */
    public Key spelledKey() {
        return view(KEY);
    }

    /** Returns the value's text, or null if the input has only counts. */
    public @Nullable Key value() {
        return cells.lengths[VALUE] == Row.NULL ? null : view(VALUE);
    }

    @SuppressWarnings("ReferenceEquality") // Storing the same reference again would cost a write barrier.
    private Key view(int cell) {
        Key moved = views[cell].movedTo(cells.arrays[cell], cells.offsets[cell], cells.lengths[cell]);
        if (moved != views[cell]) {
            views[cell] = moved;
        }
        return moved;
    }

    public long records() {
        return records;
    }

    public long valueBytes() {
        return valueBytes;
    }

    void addTo(Tally tally) {
        tally.add(cells.arrays[KEY], cells.offsets[KEY], cells.lengths[KEY], records, valueBytes);
    }
}
