package io.skewscope.input.typed;

import io.skewscope.base.error.UserException;
import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.FolderColumns;
import io.skewscope.input.row.Table;
import io.skewscope.key.KeySchema;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/** The columns that are selected from a typed file. Some may be folders above it, named {@code name=value}. */
public final class TypedColumns {

    private final List<String> stored;
    private final FolderColumns folders;
    private final int[] columnOfCell;
    private final List<String> toRead;
    private final List<String> names;
    private final List<String> selected;
    private final Selection selection;

    public TypedColumns(String fileName, URI location, List<String> stored, Selection selection) {
        this.stored = stored;
        this.selection = selection;
        folders = new FolderColumns(Optional.of(location));
        names = folders.after(stored);
        if (selection.keys().isEmpty()) {
            throw NoKeyNamed.amongColumns(fileName, names);
        }
        selected = selection.columns().stream()
                .map(wanted -> names.get(Columns.find(names, wanted, fileName)))
                .toList();
        toRead = selected.stream().distinct().filter(stored::contains).toList();
        columnOfCell = selected.stream().mapToInt(toRead::indexOf).toArray();
    }

    public List<String> names() {
        return names;
    }

    public Optional<CountColumn> countColumn() {
        return CountColumn.among(stored, selection);
    }

    /** Returns the stored columns that must be read, without duplicates. */
    public List<String> toRead() {
        return toRead;
    }

    /** Returns the key's schema, given the SQL type names of the columns in {@link #toRead}. */
    public KeySchema schema(List<String> types) {
        List<String> keys = List.copyOf(selected.subList(0, selection.keys().size()));
        List<String> keyTypes = keys.stream()
                .map(key -> stored.contains(key)
                        ? types.get(toRead().indexOf(key))
                        : folders.text(key).matches("[-+.]?\\d.*") ? KeySchema.UNTYPED : "string")
                .toList();
        return new KeySchema(keys, List.of(), selection.keyPattern() == null ? keyTypes : List.of(), true);
    }

    public List<Table.Constant> constants() {
        return folders.constants(selected, columnOfCell);
    }

    /** Returns the batch's columns to fill, in the order of {@link #toRead}. */
    public Column[] in(RowBatch batch) {
        return batch.columns(columnOfCell);
    }

    public static LongFunction<String> places(String fileName) {
        return before -> fileName + ", row " + (before + 1);
    }

    public static UserException damaged(String fileName, String format, Exception cause) {
        return new UserException(
                fileName + ": this " + format
                        + " file is cut, damaged or encrypted. Copy it again, or export its key column.",
                cause);
    }
}
