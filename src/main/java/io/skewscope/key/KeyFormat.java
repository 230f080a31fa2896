package io.skewscope.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an engine sees keys. Input is first counted by its raw bytes, in {@link Cells}; a format then converts
 * those to the keys that the stage groups by, so that 007 and 7, or two spellings of null, become one.
 */
public interface KeyFormat {
    /** Returns one type for each key column of the input. */
    List<? extends KeyType> types();

    /** Returns whether the cell counts as null in a numeric column. A null argument is a real null. */
    boolean takesAsNull(@Nullable Key cell);

    /** Converts a key's raw bytes to the stage's key, and returns the same object if nothing changes. */
    Key fromRawBytes(Key raw);

    /** Whether {@link #fromRawBytes} is known to leave every key of one cell as it is, which saves a pass over them. */
    default boolean keepsOneCell() {
        return false;
    }

    /** The keys that stand for a missing value. */
    List<Key> nullKeys();

    List<@Nullable String> columns(Key key);

    String display(Key key);

    int serializedSize(Key key);

    /** Returns the type as the job's author would name it. */
    String typeName();

    /** Returns the type's name in JSON output. */
    default String typeLabel() {
        return KeyType.labels(types());
    }

    default KeyLabel label(Key key) {
        String text = display(key);
        List<@Nullable String> columns = columns(key);
        // Share the text with the only column, to avoid two copies of a long key.
        return new KeyLabel(
                text, columns.equals(List.of(text)) ? List.<@Nullable String>of(text) : columns, isNull(key));
    }

    default boolean isNull(Key key) {
        return nullKeys().contains(key);
    }

    /** Returns this format as it applies in a join. */
    default KeyFormat inAJoin() {
        return this;
    }

    /**
     * Returns whether a key can be built from text that a user types. A {@link Group} can only be looked up by its
     * text.
     */
    default boolean canBeSpelled() {
        return true;
    }

    /** Returns whether one key here may stand for several of the job's keys, as with a grouping comparator. */
    default boolean groupsKeys() {
        return false;
    }
}
