package io.skewscope.model.plan;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.key.TypeName;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one shuffle partitions by, in the user's own names.
 *
 * @param table the table that the key comes from, or null unless it comes from exactly one
 * @param columns the key's columns, or empty unless a log shows that each is a column of that table or a cast of one
 * @param dropsNulls whether rows with a null key are known to be filtered out
 * @param sql the key as SQL, with a NUL where each column's table goes, or empty if that is unknown
 * @param tableColumns all of the table's columns, or empty if they are unknown
 */
public record ShuffleKey(
        @Nullable String table,
        List<String> expressions,
        List<Column> columns,
        boolean dropsNulls,
        List<String> sql,
        List<String> tableColumns)
        implements Serializable {
    /** A key column, whose type is null if the plan does not give it. */
    public record Column(String name, @Nullable TypeName type) implements Serializable {}

    /** Returns the table for generated code, by the given name if it has none. */
    public SourceTable source(String placeholder) {
        return new SourceTable(requireNonNullElse(table, placeholder), sql, null, tableColumns, null);
    }
}
