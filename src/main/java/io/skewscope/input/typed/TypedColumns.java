package io.skewscope.input.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.CountColumn;
import io.skewscope.input.request.NoKeyNamed;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.net.URI;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that are selected from a typed file. Some may be folders above it, named {@code name=value}. */
public final class TypedColumns {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    private final List<String> stored;
    private final Map<String, String> folders;
    private final List<String> names;
    private final List<String> selected;
    private final Selection selection;

    public TypedColumns(String fileName, URI location, List<String> stored, Selection selection) {
        this.stored = stored;
        this.selection = selection;
        folders = folderValues(location);
        names = Stream.concat(stored.stream(), folders.keySet().stream())
                .distinct()
                .toList();
        if (selection.keys().isEmpty()) {
            throw new NoKeyNamed(fileName, names);
        }
        selected = selection.columns().stream()
                .map(wanted -> names.get(Columns.find(names, wanted, fileName)))
                .toList();
    }

    /** Returns the path's partition values. Hive and Spark write a character that a path can't hold as %XX. */
    private static Map<String, String> folderValues(URI location) {
        Map<String, String> values = new LinkedHashMap<>();
        Matcher folder = Pattern.compile("(?<=/)([^/=]+)=([^/]*)/").matcher(location.getPath());
        UnaryOperator<String> unescaped = text ->
                URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
        while (folder.find()) {
            values.put(unescaped.apply(folder.group(1)), unescaped.apply(folder.group(2)));
        }
        return values;
    }

    public List<String> names() {
        return names;
    }

    public Optional<CountColumn> countColumn() {
        return CountColumn.among(stored, selection);
    }

    /** Returns the stored columns that must be read, without duplicates. */
    public List<String> toRead() {
        return selected.stream().distinct().filter(stored::contains).toList();
    }

    /** Returns the key's schema, given the SQL type names of the columns in {@link #toRead}. */
    public KeySchema schema(List<String> types) {
        List<String> keys = List.copyOf(selected.subList(0, selection.keys().size()));
        List<String> keyTypes = keys.stream()
                .map(key -> stored.contains(key)
                        ? types.get(toRead().indexOf(key))
                        : folders.getOrDefault(key, "").matches("[-+.]?\\d.*") ? KeySchema.UNTYPED : "string")
                .toList();
        return new KeySchema(keys, List.of(), selection.keyPattern() == null ? keyTypes : List.of(), true);
    }

    /** Maps rows whose values are in the order of {@link #toRead}. */
    public interface RowMaker {
        void map(@Nullable Key[] values, long line);
    }

    public RowMaker into(RowMapper mapper) {
        int[] places = selected.stream().mapToInt(toRead()::indexOf).toArray();
        @Nullable Key[] fromFolder = new Key[places.length];
        for (int cell = 0; cell < places.length; cell++) {
            String value = folders.getOrDefault(selected.get(cell), HIVE_NULL);
            fromFolder[cell] = value.equals(HIVE_NULL) ? null : Key.of(value);
        }
        mapper.row.set(mapper.row.whole, null);
        return (values, line) -> {
            for (int cell = 0; cell < places.length; cell++) {
                mapper.row.set(cell, places[cell] < 0 ? fromFolder[cell] : values[places[cell]]);
            }
            mapper.map(line);
        };
    }

    public static LongFunction<String> places(String fileName) {
        return before -> fileName + ", row " + (before + 1);
    }

    public static UserException unread(String fileName, String column, Object type) {
        return new UserException(
                "%s: the column %s has the type %s, which is not read. Strings, binary, numbers, booleans, dates and timestamps are; cast it to one of those, or pass the query with %s.",
                fileName,
                Printable.quoted(column),
                Printable.cut(Printable.escaped(String.valueOf(type)), 60),
                Setting.SQL);
    }

    public static UserException damaged(String fileName, String format, Exception cause) {
        return new UserException(
                fileName + ": this " + format
                        + " file is cut, damaged or encrypted. Copy it again, or export its key column.",
                cause);
    }
}
