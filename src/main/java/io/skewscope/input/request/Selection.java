package io.skewscope.input.request;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a row the mapper emits. A row holds the keys first, and then whichever of the value, count and
 * bytes columns are named.
 */
public record Selection(
        List<String> keys,
        @Nullable Pattern keyPattern,
        boolean everyMatch,
        @Nullable String value,
        @Nullable Integer valueSize,
        @Nullable String count,
        @Nullable String bytes)
        implements Serializable {

    public Selection {
        if (keyPattern != null && keys.size() > 1) {
            throw new UserException(
                    "%s takes the key from one column, and %s are named. Keep one %s.",
                    Setting.KEY_PATTERN, keys.size(), Setting.KEY);
        }
        if (everyMatch && keyPattern == null) {
            throw new UserException(
                    "%s makes a record of each match of %s. Pass a pattern.", Setting.EVERY_MATCH, Setting.KEY_PATTERN);
        }
        if (valueSize != null && bytes != null) {
            throw new UserException(
                    "%s and %s both give the values' size. Keep one.", Setting.VALUE_BYTES, Setting.BYTES);
        }
    }

    /** Returns whether each line is treated as one cell, from which the pattern takes the key. */
    public boolean readsRawLines() {
        return keys.isEmpty() && keyPattern != null;
    }

    /** Returns whether a row is exactly one record, as it is without a count column or a record for each match. */
    public boolean hasOneRecordInARow() {
        return count == null && !everyMatch;
    }

    public int keyCells() {
        return Math.max(1, keys.size());
    }

    public List<String> columns() {
        return Stream.concat(keys.stream(), Stream.of(value, count, bytes).filter(Objects::nonNull))
                .toList();
    }

    /** Returns the index of the value's cell, or -1 if no value column is named. */
    public int valueCell() {
        return value == null ? -1 : keyCells();
    }

    public int countCell() {
        return count == null ? -1 : keyCells() + (value == null ? 0 : 1);
    }

    public int bytesCell() {
        return bytes == null ? -1 : columns().size() - 1;
    }

    /** Returns a copy with other key columns. */
    public Selection withKeys(List<String> others) {
        return new Selection(others, keyPattern, everyMatch, value, valueSize, count, bytes);
    }

    /** Returns a copy without those of the value, count and bytes columns that a table of these columns lacks. */
    public Selection withColumnsAmong(List<String> names) {
        Function<@Nullable String, @Nullable String> kept =
                wanted -> wanted != null && new Columns(names).indexOf(wanted) >= 0 ? wanted : null;
        return new Selection(
                keys, keyPattern, everyMatch, kept.apply(value), valueSize, kept.apply(count), kept.apply(bytes));
    }

    /** Returns a copy in which every value serializes to {@code size} bytes, unless the user gave the values' size. */
    public Selection withDefaultValueSize(int size) {
        return valueSize != null || bytes != null
                ? this
                : new Selection(keys, keyPattern, everyMatch, value, size, count, null);
    }

    Selection withCount(@Nullable String column) {
        return new Selection(keys, keyPattern, everyMatch, value, valueSize, column, bytes);
    }
}
