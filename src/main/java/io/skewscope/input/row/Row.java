package io.skewscope.input.row;

import io.skewscope.base.text.Printable;
import io.skewscope.key.Key;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The cells of one row that the {@code Selection} names, and its whole text. One object is reused for every row. */
public final class Row {
    /** The length of a cell that is null. */
    public static final int NULL = -1;

    private static final byte[] NOTHING = new byte[0];

    /**
     * The index of the cell after the selected ones. That cell holds the whole record without its line end, or null if
     * the record is not text.
     */
    public final int whole;

    final byte[][] arrays;
    final int[] offsets;
    final int[] lengths;

    Row(int cells) {
        whole = cells;
        arrays = new byte[cells + 1][];
        offsets = new int[cells + 1];
        lengths = new int[cells + 1];
        Arrays.fill(arrays, NOTHING);
    }

    public void set(int cell, byte[] array, int offset, int length) {
        // The array rarely changes, and storing a reference costs a write barrier.
        if (arrays[cell] != array) {
            arrays[cell] = array;
        }
        offsets[cell] = offset;
        lengths[cell] = length;
    }

    public void set(int cell, @Nullable Key bytes) {
        if (bytes == null) {
            set(cell, NOTHING, 0, NULL);
        } else {
            set(cell, bytes.array(), bytes.offset(), bytes.length());
        }
    }

    @Nullable
    public Key get(int cell) {
        return lengths[cell] == NULL ? null : new Key(arrays[cell], offsets[cell], lengths[cell]);
    }

    /** Returns a deep copy, which does not change when this row is reused. */
    Row copy() {
        Row copy = new Row(whole);
        for (int cell = 0; cell <= whole; cell++) {
            Key bytes = get(cell);
            copy.set(cell, bytes == null ? null : bytes.copy());
        }
        return copy;
    }

    /** Returns the cell's text, quoted for a message. */
    String quoted(int cell) {
        Key bytes = get(cell);
        return bytes == null ? "null" : Printable.quoted(bytes.toString());
    }
}
