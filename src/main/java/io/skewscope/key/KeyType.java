package io.skewscope.key;

import java.io.Serializable;
import java.util.List;

/** The type that an engine gives a key column: how a cell's text becomes a value, and how that is shown. */
public interface KeyType extends Serializable {
    TypeName typeName();

    /** Returns the name that the job's author would use, such as {@code LongWritable} or {@code bigint}. */
    String title();

    /** Returns whether every cell is a valid value of this type. */
    boolean isText();

    /** Whether bytes that are not UTF-8 are to be expected. */
    default boolean isBinary() {
        return false;
    }

    /** Parses a cell, and throws {@link IllegalArgumentException} if it is not a value of this type. */
    Key parse(Key cell);

    String display(Key value);

    /** Returns text that parses to the value under any settings, such as any time zone. */
    default String literalText(Key value) {
        return display(value);
    }

    /** The bytes that the value takes in the shuffle. */
    int serializedSize(Key value);

    /** Returns how many plain digits always form a valid value, so that the usual cell is accepted without parsing. */
    default int safeDigits() {
        return 0;
    }

    /** Whether {@link #parse} would succeed. */
    default boolean accepts(byte[] array, int offset, int length) {
        boolean digits = length > 0 && length <= safeDigits();
        for (int at = offset; digits && at < offset + length; at++) {
            digits = array[at] >= '0' && array[at] <= '9';
        }
        if (digits || isText()) {
            return true;
        }
        try {
            parse(new Key(array, offset, length));
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    static String labels(List<? extends KeyType> types) {
        return TypeName.joined(types.stream().map(KeyType::typeName).toList());
    }
}
