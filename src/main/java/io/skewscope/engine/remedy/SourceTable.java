package io.skewscope.engine.remedy;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One side of a stage, as generated code can name it.
 *
 * @param from the table as SQL, in which case the keys are SQL too, or null if the user must name the table
 * @param keys the key's columns, or empty if they have no names
 * @param pattern the pattern that extracts the key from its column, or null
 * @param columns all of the table's columns, or empty if they are unknown
 * @param value the column that the user named as the records' value, or null
 */
public record SourceTable(
        @Nullable String from,
        List<String> keys,
        @Nullable Pattern pattern,
        List<String> columns,
        @Nullable String value) {
    /** Marks each column in the keys' SQL, at the place where the table's alias goes. */
    public static final String OWN_COLUMN = "\0";

    public static final SourceTable UNNAMED = new SourceTable(null, List.of(), null, List.of(), null);
}
