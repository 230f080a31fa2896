package io.skewscope.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an engine sees keys. Input is counted as it is spelled, in {@link Cells}; a format then makes those spellings the
 * keys that the job groups by, so that 007 and 7, or two spellings of null, become one.
 */
public interface KeyFormat {
    /** One type for each column of the input. */
    List<? extends KeyType> types();

    /** Whether a cell of a number column may be this instead of a number. Null is a real null. */
    boolean takesAsNull(@Nullable Key cell);

    /** The job's key; the same object where nothing changes. */
    Key fromSpelling(Key spelled);

    /** Whether {@link #fromSpelling} is known to leave every key of one cell as it is, which saves a pass over them. */
    default boolean keepsOneCell() {
        return false;
    }

    /** The keys that stand for a missing value. */
    List<Key> nullKeys();

    List<@Nullable String> columns(Key key);

    String display(Key key);

    int serializedSize(Key key);

    /** The type as the job's author would name it. */
    String typeName();

    /** The type as JSON names it. */
    default String typeLabel() {
        return KeyType.labels(types());
    }

    default KeyLabel label(Key key) {
        String text = display(key);
        List<@Nullable String> columns = columns(key);
        // One copy of a long key is enough.
        return new KeyLabel(
                text, columns.equals(List.of(text)) ? List.<@Nullable String>of(text) : columns, isNull(key));
    }

    default boolean isNull(Key key) {
        return nullKeys().contains(key);
    }

    /** The same, as a join sees keys. */
    default KeyFormat inAJoin() {
        return this;
    }

    /** Whether a key can be typed. A {@link Group} can only be found by its text. */
    default boolean canBeSpelled() {
        return true;
    }

    /** Whether one key here may be several of the job's. */
    default boolean joinsKeys() {
        return false;
    }
}
