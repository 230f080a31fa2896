package io.skewscope.input.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skewscope.input.request.Columns;
import io.skewscope.key.Key;
import java.net.URI;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns that a file gets from the folders above it, which Hive and Spark name {@code name=value}. */
public final class FolderColumns {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern FOLDER = Pattern.compile("(?<=/)([^/=]+)=([^/]*)/");

    private final Map<String, String> values = new LinkedHashMap<>();

    public FolderColumns(Optional<URI> location) {
        FOLDER.matcher(location.map(URI::getPath).orElse(""))
                .results()
                .forEach(folder -> values.put(unescaped(folder.group(1)), unescaped(folder.group(2))));
    }

    /** Hive and Spark write a character that a path can't hold as %XX. */
    private static String unescaped(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    /** Returns a file's own columns, and then those that only its folders have. */
    public List<String> after(List<String> stored) {
        return Stream.concat(
                        stored.stream(),
                        values.keySet().stream()
                                .filter(name -> stored.stream().noneMatch(own -> Columns.isSameName(own, name))))
                .toList();
    }

    /** Returns the name of the folder column that the user means, if there is one. */
    public Optional<String> find(String wanted) {
        return values.keySet().stream()
                .filter(name -> Columns.isSameName(name, wanted))
                .findFirst();
    }

    public String text(String name) {
        return requireNonNull(values.get(name));
    }

    /** Returns the values of the cells that no stored column fills. {@code names} has each cell's column. */
    public List<Table.Constant> constants(List<String> names, int[] columnOfCell) {
        return IntStream.range(0, columnOfCell.length)
                .filter(cell -> columnOfCell[cell] < 0)
                .mapToObj(cell -> {
                    String value = text(find(names.get(cell)).orElseThrow());
                    return new Table.Constant(cell, value.equals(HIVE_NULL) ? null : Key.of(value));
                })
                .toList();
    }
}
