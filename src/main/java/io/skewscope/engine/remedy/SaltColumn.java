package io.skewscope.engine.remedy;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/**
 * The SQL expression for a column that joins a key, to choose its partition. Spark's driver uses this class too.
 *
 * @param keys the key's columns, as SQL
 * @param hashed the arguments of the {@code hash} that chooses among a key's salts, for {@link Use#PICK}
 */
public record SaltColumn(Use use, List<String> keys, String hashed) implements Serializable {
    public static final String NAME = "skew_salt";

    public enum Use {
        /** One of the key's salts, chosen by the row. */
        PICK,
        /** An array of all the key's salts, for the side of a join that is copied. */
        ALL,
        /** The key's only salt. */
        ONLY,
        /** No salt, but whether the key has any. */
        IS_LISTED
    }

    /** One key's salts. The condition takes the key's columns. A key that matches nothing needs no copies. */
    public record Case(Function<List<String>, String> condition, List<Integer> salts, boolean matches) {}

    public String sql(List<Case> cases) {
        if (use == Use.IS_LISTED) {
            return cases.stream().map(one -> one.condition.apply(keys)).collect(joining(" OR "));
        }
        String otherwise = use == Use.ALL ? "array(0)" : "0";
        List<Case> needed =
                cases.stream().filter(one -> use != Use.ALL || one.matches).toList();
        String space = needed.size() > 1 ? "\n    " : " ";
        return needed.isEmpty()
                ? otherwise
                : needed.stream()
                        .map(one -> space + "WHEN " + one.condition.apply(keys) + " THEN " + result(one.salts))
                        .collect(joining("", "CASE", space + "ELSE " + otherwise + " END"));
    }

    private String result(List<Integer> salts) {
        String array = salts.stream().map(String::valueOf).collect(joining(", ", "array(", ")"));
        return switch (use) {
            case PICK -> array + "[pmod(hash(" + hashed + "), " + salts.size() + ")]";
            case ALL -> array;
            case ONLY, IS_LISTED -> salts.get(0).toString();
        };
    }
}
