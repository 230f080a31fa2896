package io.skewscope.engine;

import io.skewscope.base.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Whose shuffle it is. Each engine's folder makes one, and other code asks it what it does, never which it is.
 *
 * @param label its name in JSON
 * @param nullSpellings how text files spell null for it
 * @param usualPartitioner the built-in that a job has unless it names another
 */
public record Engine(
        String label, Terms terms, List<String> nullSpellings, String usualPartitioner, Set<Trait> traits) {
    /**
     * Its users' words.
     *
     * @param unit what they count: "reducer" or "partition"
     * @param run what one dump tells of: "job" or "stage"
     * @param countCode sets the count in a program, with {@code %d} for it
     * @param countFlag sets it on the engine's own command line
     */
    public record Terms(String unit, String phase, String run, String countCode, String countFlag) {}

    public enum Trait {
        /** A job may have no reducers. */
        RUNS_MAP_ONLY,
        /** Its shuffle's bytes follow exactly from the sizes of keys and values. */
        EXACT_BYTES,
        /** A null is a value of its own, not a text that looks like one. */
        HAS_NULLS,
        /** A null key matches nothing in a join, and is shuffled only where an outer join keeps its rows. */
        FILTERS_NULL_JOIN_KEYS,
        /** It takes sums and counts in parts before the shuffle, without being asked. */
        COMBINES_BY_ITSELF,
        /** It can shuffle without a key, by dealing rows out in turn. */
        DEALS_ROWS,
        /** It takes a JSON column of numbers for numbers, without being told. */
        INFERS_JSON_TYPES,
        /** It merges and splits partitions while it runs. */
        ADAPTS
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Not {@code equals}, since the first call of a record's takes 25 ms to set up. */
    public boolean is(Engine other) {
        return label.equals(other.label);
    }

    public String unit() {
        return terms.unit;
    }

    public String units() {
        return terms.unit + "s";
    }

    /** "Reducer 3", to start a sentence. */
    public String named(int partition) {
        return Printable.capitalised(terms.unit) + " " + partition;
    }

    public String phase() {
        return terms.phase;
    }

    public String countInCode(int reducers) {
        return String.format(Locale.ROOT, terms.countCode, reducers);
    }

    public String countAsFlag(int reducers) {
        return String.format(Locale.ROOT, terms.countFlag, reducers);
    }
}
