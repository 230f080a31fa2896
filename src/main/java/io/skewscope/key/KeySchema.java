package io.skewscope.key;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What an input says about its key.
 *
 * @param keyTypes the job's types, which a SequenceFile and a profile know; otherwise empty
 * @param columnTypes SQL's names for the stored columns' types, which Parquet knows; otherwise empty
 * @param realNulls whether the format has nulls of its own, so that an empty string is not a null
 */
public record KeySchema(List<String> columns, List<TypeName> keyTypes, List<String> columnTypes, boolean realNulls)
        implements Serializable {
    /** The type of a column that exists only in folder names, and could be a number or a date. */
    public static final String UNTYPED = "untyped";

    /** The type of a column that a file lacks, and that is null in it. */
    public static final String ABSENT = "absent";

    public static KeySchema ofText(List<String> columns) {
        return new KeySchema(columns, List.of(), List.of(), false);
    }

    /** Returns whether the input declares a key type other than plain text. */
    public boolean isTyped() {
        return !columnTypes.isEmpty() || keyTypes.stream().anyMatch(type -> !type.equals(TypeName.TEXT));
    }

    /** Returns whether keys of both schemas can be counted together. Column names may differ, as they do in a join. */
    private boolean agreesWith(KeySchema other) {
        return columns.size() == other.columns.size()
                && (keyTypes.isEmpty() || other.keyTypes.isEmpty() || keyTypes.equals(other.keyTypes))
                && IntStream.range(0, Math.min(columnTypes.size(), other.columnTypes.size()))
                        .allMatch(at -> Stream.of(columnTypes.get(at), other.columnTypes.get(at))
                                        .filter(type -> !type.equals(UNTYPED) && !type.equals(ABSENT))
                                        .distinct()
                                        .count()
                                < 2);
    }

    /** Returns this schema with another file's types for the columns that this one's file lacks. */
    public KeySchema filledFrom(KeySchema other) {
        List<String> types = new ArrayList<>(columnTypes);
        for (int at = 0; at < Math.min(types.size(), other.columnTypes.size()); at++) {
            types.set(at, types.get(at).equals(ABSENT) ? other.columnTypes.get(at) : types.get(at));
        }
        return new KeySchema(columns, keyTypes, List.copyOf(types), realNulls);
    }

    /** Throws unless the other input's keys can be counted with these. The names identify the inputs in the error. */
    public void requireAgreement(String name, KeySchema other, String otherName) {
        if (!agreesWith(other)) {
            throw new UserException(
                    "%s: its key is %s, but that of %s is %s. Keys of different types hash differently, so they"
                            + " can't be added up. Give both the same %s.",
                    otherName, other.describe(), name, describe(), Setting.KEY_TYPE);
        }
    }

    private String describe() {
        String types = columnTypes.isEmpty() ? TypeName.joined(keyTypes) : String.join(",", columnTypes);
        return Printable.list(columns) + (types.isEmpty() ? "" : " (" + types + ")");
    }

    /** Returns the schema of a key that is just one of these columns. */
    public KeySchema ofColumn(int column) {
        return new KeySchema(
                List.of(columns.get(column)),
                keyTypes.isEmpty() ? keyTypes : List.of(keyTypes.get(column)),
                columnTypes.isEmpty() ? columnTypes : List.of(columnTypes.get(column)),
                realNulls);
    }
}
