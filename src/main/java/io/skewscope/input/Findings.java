package io.skewscope.input;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What was odd in the rows that one thread read: how often, and the first place of each kind. */
final class Findings {
    enum Kind {
        BAD_ROW,
        RAGGED_ROW,
        REPEATED_HEADER,
        NOT_UTF8,
        /** Ends the reading. */
        FATAL
    }

    /** A batch's first line is known only when those before it are read, so a place counts from that line. */
    record Place(int table, int batch, long line, String detail) {
        static final Comparator<Place> ORDER = Comparator.comparingInt(Place::table)
                .thenComparingInt(Place::batch)
                .thenComparingLong(Place::line);
    }

    private final long[] counts = new long[Kind.values().length];
    private final Map<Kind, Place> firsts = new EnumMap<>(Kind.class);
    private int table;
    private int batch;

    void enter(int tableIndex, int batchIndex) {
        table = tableIndex;
        batch = batchIndex;
    }

    @SuppressWarnings("EnumOrdinal") // Only an index into this object's own array.
    void add(Kind kind, long line, Supplier<String> detail) {
        counts[kind.ordinal()]++;
        Place first = firsts.get(kind);
        if (first == null || table < first.table) {
            firsts.put(kind, new Place(table, batch, line, detail.get()));
        }
    }

    @SuppressWarnings("EnumOrdinal")
    void addAll(Findings other) {
        Arrays.setAll(counts, kind -> counts[kind] + other.counts[kind]);
        other.firsts.forEach((kind, place) ->
                firsts.merge(kind, place, (a, b) -> Place.ORDER.compare(a, b) <= 0 ? a : b));
    }

    @SuppressWarnings("EnumOrdinal")
    long count(Kind kind) {
        return counts[kind.ordinal()];
    }

    Optional<Place> first(Kind kind) {
        return Optional.ofNullable(firsts.get(kind));
    }
}
