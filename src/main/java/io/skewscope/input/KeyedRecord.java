package io.skewscope.input;

import io.skewscope.keys.Key;
import io.skewscope.keys.Tally;
import org.jspecify.annotations.Nullable;

/** What a mapper emits for one row. One object is reused for every row, so nothing in it may be kept. */
public final class KeyedRecord {
    static final int KEY = 0;
    static final int VALUE = 1;

    final Row cells = new Row(1);
    long records;
    long valueBytes;

    /** The key as it is spelled, in {@code Cells}. */
    public Key spelledKey() {
        return new Key(cells.arrays[KEY], cells.offsets[KEY], cells.lengths[KEY]);
    }

    /** The value's text, or null where the input has only counts. */
    public @Nullable Key value() {
        return cells.get(VALUE);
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
