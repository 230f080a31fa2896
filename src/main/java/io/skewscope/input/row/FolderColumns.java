package io.skewscope.input.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.io.Source;
import io.skewscope.input.request.Columns;
import io.skewscope.key.Key;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a file gets from the folders above it, which Hive and Spark name {@code name=value}. */
public final class FolderColumns {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern FOLDER = Pattern.compile("(?<=/)([^/=]+)=([^/]*)/");

    private final Map<String, String> values = new LinkedHashMap<>();

    public FolderColumns(Source file) {
        FOLDER.matcher(file.fullPath())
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

    /** Returns the text of the folder column that the user means, if there is one. */
    public Optional<String> find(String wanted) {
        return values.keySet().stream()
                .filter(name -> Columns.isSameName(name, wanted))
                .findFirst()
                .map(values::get);
    }

    /** Returns the value of the folder column that the user means. It is null if there is no such column. */
    public @Nullable Key value(String wanted) {
        return find(wanted).filter(text -> !text.equals(HIVE_NULL)).map(Key::of).orElse(null);
    }
}
