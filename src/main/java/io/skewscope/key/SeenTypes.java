package io.skewscope.key;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The kinds of JSON value seen in each key column. They decide the column's type once all rows are read.
 *
 * @param kinds each column's kinds as bits; a column past the list's end has those of {@code rest}
 */
public record SeenTypes(List<Integer> kinds, int rest) implements Serializable {
    public enum Kind {
        WHOLE,
        HUGE,
        FRACTION,
        TRUTH,
        TEXT;

        @SuppressWarnings("EnumOrdinal") // The bits are never stored.
        public int bit() {
            return 1 << ordinal();
        }
    }

    public static final SeenTypes NONE = new SeenTypes(List.of(), 0);

    /** The value for an input that is not JSON. */
    public static final SeenTypes ANY = new SeenTypes(List.of(), -1);

    private static final Map<String, Kind> WIDEST =
            Map.of("bigint", Kind.WHOLE, "decimal(38,0)", Kind.HUGE, "double", Kind.FRACTION, "boolean", Kind.TRUTH);

    public static SeenTypes of(int[] kinds) {
        return new SeenTypes(Arrays.stream(kinds).boxed().toList(), 0);
    }

    /** The inverse of {@link #types}. */
    public static SeenTypes of(List<String> types) {
        return types.isEmpty()
                ? ANY
                : of(types.stream()
                        .mapToInt(type -> WIDEST.getOrDefault(type, Kind.TEXT).bit())
                        .toArray());
    }

    private int in(int column) {
        return column < kinds.size() ? kinds.get(column) : rest;
    }

    public SeenTypes plus(SeenTypes other) {
        return new SeenTypes(
                IntStream.range(0, Math.max(kinds.size(), other.kinds.size()))
                        .mapToObj(column -> in(column) | other.in(column))
                        .toList(),
                rest | other.rest);
    }

    /** Returns what was seen in one column, as if it were the only one. */
    public SeenTypes ofColumn(int column) {
        return new SeenTypes(List.of(in(column)), rest);
    }

    /** Returns the column types as Spark infers them, or an empty list if all are strings. */
    public List<String> types(int columns) {
        List<String> types = IntStream.range(0, columns).mapToObj(this::type).toList();
        return types.stream().allMatch("string"::equals) ? List.of() : types;
    }

    private String type(int column) {
        Predicate<Kind> seen = kind -> (in(column) & kind.bit()) != 0;
        String number = seen.test(Kind.FRACTION)
                ? "double"
                : seen.test(Kind.HUGE) ? "decimal(38,0)" : seen.test(Kind.WHOLE) ? "bigint" : null;
        if (seen.test(Kind.TEXT) || seen.test(Kind.TRUTH) == (number != null)) {
            return "string";
        }
        return requireNonNullElse(number, "boolean");
    }
}
