package io.skewscope.key;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The kinds of JSON value seen in each key column. They decide the column's type once all rows are read. */
public record SeenTypes(long bits) implements Serializable {
    public enum Kind {
        WHOLE,
        HUGE,
        FRACTION,
        TRUTH,
        TEXT
    }

    public static final SeenTypes NONE = new SeenTypes(0);

    /** The value for an input that is not JSON. */
    public static final SeenTypes ANY = new SeenTypes(-1);

    private static final int KINDS = Kind.values().length;

    /**
     * Returns the bit for a kind in a column. Columns past the twelfth share bits with earlier ones, which can only
     * widen a type.
     */
    @SuppressWarnings("EnumOrdinal") // The bits are never stored.
    public static long bit(int column, Kind kind) {
        return 1L << (column % (Long.SIZE / KINDS) * KINDS + kind.ordinal());
    }

    private static final Map<String, Kind> WIDEST =
            Map.of("bigint", Kind.WHOLE, "decimal(38,0)", Kind.HUGE, "double", Kind.FRACTION, "boolean", Kind.TRUTH);

    /** The inverse of {@link #types}. */
    public static SeenTypes of(List<String> types) {
        return types.isEmpty()
                ? ANY
                : new SeenTypes(IntStream.range(0, types.size())
                        .mapToLong(at -> bit(at, WIDEST.getOrDefault(types.get(at), Kind.TEXT)))
                        .reduce(0, (a, b) -> a | b));
    }

    public SeenTypes plus(SeenTypes other) {
        return new SeenTypes(bits | other.bits);
    }

    /** Returns the column types as Spark infers them, or an empty list if all are strings. */
    public List<String> types(int columns) {
        List<String> types = IntStream.range(0, columns).mapToObj(this::type).toList();
        return types.stream().allMatch("string"::equals) ? List.of() : types;
    }

    private String type(int column) {
        Predicate<Kind> seen = kind -> (bits & bit(column, kind)) != 0;
        String number = seen.test(Kind.FRACTION)
                ? "double"
                : seen.test(Kind.HUGE) ? "decimal(38,0)" : seen.test(Kind.WHOLE) ? "bigint" : null;
        if (seen.test(Kind.TEXT) || seen.test(Kind.TRUTH) == (number != null)) {
            return "string";
        }
        return requireNonNullElse(number, "boolean");
    }
}
