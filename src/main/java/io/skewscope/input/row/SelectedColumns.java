package io.skewscope.input.row;

import io.skewscope.base.io.Source;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.TextOptions;
import io.skewscope.key.KeySchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The columns that are selected from a file that lists its own. Some may be folders above it, named {@code name=value}. */
public final class SelectedColumns {
    /** For each cell, the stored column that it comes from, or -1 if it is the same in every row. */
    public final int[] storedOfCell;

    private final List<String> stored;
    private final List<String> names;
    private final FolderColumns folders;
    private final List<String> selected = new ArrayList<>();
    private final List<String> found = new ArrayList<>();
    private final int keys;

    /** Any error message starts with {@code place}. */
    public SelectedColumns(String place, Source file, List<String> stored, InputRequest request) {
        this.stored = stored;
        folders = new FolderColumns(file);
        names = folders.after(stored);
        keys = request.selection().keys().size();
        List<String> wanted = request.selection().columns();
        Columns columns = new Columns(names);
        storedOfCell = new int[wanted.size()];
        for (String column : wanted) {
            boolean isAbsent = request.text().has(TextOptions.Flag.MISSING_AS_NULL) && columns.indexOf(column) < 0;
            int at = isAbsent ? -1 : columns.find(column, place);
            storedOfCell[selected.size()] = at < stored.size() ? at : -1;
            selected.add((isAbsent ? column : names.get(at)).strip());
            if (!isAbsent) {
                found.add(column.strip());
            }
        }
    }

    public List<String> stored() {
        return stored.stream().map(String::strip).toList();
    }

    public List<String> names() {
        return names.stream().map(String::strip).toList();
    }

    public List<String> keys() {
        return List.copyOf(selected.subList(0, keys));
    }

    /** Returns the selected columns that the file has, as the user named them. */
    List<String> found() {
        return found;
    }

    /** Returns the SQL type of a key that is not stored. */
    public String typeOfConstant(int cell) {
        return folders.find(selected.get(cell))
                .map(text -> text.matches("[-+.]?\\d.*") ? KeySchema.UNTYPED : "string")
                .orElse(KeySchema.ABSENT);
    }

    List<Table.Constant> constants() {
        return IntStream.range(0, storedOfCell.length)
                .filter(cell -> storedOfCell[cell] < 0)
                .mapToObj(cell -> new Table.Constant(cell, folders.value(selected.get(cell))))
                .toList();
    }
}
