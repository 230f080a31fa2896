package io.skewscope.key;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A key type as a user or a file names it, before an engine gives it a meaning: {@code long}, {@code decimal(10,2)}.
 */
public record TypeName(String name, List<Integer> parameters) implements Serializable {
    public static final TypeName TEXT = of("text");

    private static final Map<String, String> SQL_NAMES = Map.of("string", "text", "integer", "int", "bigint", "long");

    public static TypeName of(String name, Integer... parameters) {
        return new TypeName(name, List.of(parameters));
    }

    /** Parses a type name, ignoring case and spaces. Invalid text gives a name that no engine knows. */
    public static TypeName parse(String text) {
        String bare = text.strip().toLowerCase(Locale.ROOT);
        int open = bare.indexOf('(');
        if (open < 0 || !bare.substring(open).matches("\\(\\s*\\d{1,9}\\s*(,\\s*\\d{1,9}\\s*)?\\)")) {
            return of(SQL_NAMES.getOrDefault(bare, bare));
        }
        return new TypeName(
                bare.substring(0, open).strip(),
                Arrays.stream(bare.substring(open + 1, bare.length() - 1).split(",", -1))
                        .map(number -> Integer.valueOf(number.strip()))
                        .toList());
    }

    public static String joined(List<TypeName> names) {
        return names.stream().map(TypeName::toString).collect(joining(","));
    }

    @Override
    public String toString() {
        return parameters.isEmpty()
                ? name
                : parameters.stream().map(String::valueOf).collect(joining(",", name + "(", ")"));
    }
}
