package io.skewscope.engine;

import io.skewscope.base.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The engine that runs a shuffle. Each engine's package creates an instance, and other code checks its traits instead
 * of testing which engine it is.
 *
 * @param label the engine's name in JSON
 * @param nullSpellings the texts that stand for null in the engine's text files
 * @param usualPartitioner the built-in partitioner that a job has unless it names another
 * @param usualCount the number of reducers to assume where nothing gives it
 */
public record Engine(
        String label,
        Terms terms,
        List<String> nullSpellings,
        String usualPartitioner,
        int usualCount,
        Costs costs,
        Set<Trait> traits) {
    /**
     * What the engine's tasks cost, where no run has shown it.
     *
     * @param overheadSeconds the time that advice adds to each task, so that more tasks or a second stage are not free
     * @param leastTaskBytes the size from which a task is worth its start, however quick it is
     * @param mostTaskBytes the size that the mean task should not pass
     */
    public record Costs(double overheadSeconds, double leastTaskBytes, double mostTaskBytes, Container.Kind container) {
        public static final Costs OF_MAPREDUCE = new Costs(10, 1e9, 5e9, Container.Kind.REDUCER);
        public static final Costs OF_TEZ = new Costs(10, 1e9, 5e9, Container.Kind.TEZ_TASK);

        /** A task is a thread of a running executor. The least size is the one that Spark merges up to. */
        public static final Costs OF_SPARK = new Costs(0.1, 64 << 20, 5e9, Container.Kind.EXECUTOR);

        /**
         * Returns the costs of one job. A partition of Spark's must fit, unpacked, in half of its task's memory, since a
         * sort's pointers and a hash table take as much again. A MapReduce reducer merges from disk, and needs no such room.
         */
        public Costs of(JobSettings job, double compressionRatio) {
            double fitting = container == Container.Kind.EXECUTOR
                    ? Container.memoryOfASparkTask(job) / 2 / compressionRatio
                    : mostTaskBytes;
            return new Costs(overheadSeconds, leastTaskBytes, Math.min(mostTaskBytes, fitting), container);
        }
    }

    /**
     * The terms that the engine's users know.
     *
     * @param unit the word for what receives keys: "reducer" or "partition"
     * @param run the word for what one dump describes: "job" or "stage"
     * @param countCode the code that sets the number of reducers, with {@code %d} for the number
     * @param countFlag the option that sets that number on the engine's own command line
     */
    public record Terms(String unit, String phase, String run, String countCode, String countFlag) {}

    public enum Trait {
        /** A job may have no reducers. */
        RUNS_MAP_ONLY,
        /** The shuffle's bytes follow exactly from the sizes of keys and values. */
        EXACT_BYTES,
        /** A null is a value of its own, not a text that looks like one. */
        HAS_NULLS,
        /** A null key matches nothing in a join, and is shuffled only where an outer join keeps its rows. */
        FILTERS_NULL_JOIN_KEYS,
        /** The engine computes partial sums and counts before the shuffle by default. */
        COMBINES_BY_ITSELF,
        /** The engine can shuffle without a key, by distributing rows round-robin. */
        DEALS_ROWS,
        /** The engine infers a numeric type for a JSON column of numbers. */
        INFERS_JSON_TYPES,
        /** The engine merges and splits partitions at run time. */
        ADAPTS
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Compares engines by label. It avoids {@code equals}, whose first call on a record takes 25 ms to set up. */
    public boolean is(Engine other) {
        return label.equals(other.label);
    }

    public String unit() {
        return terms.unit;
    }

    public String units() {
        return terms.unit + "s";
    }

    /** Returns a name such as "Reducer 3", capitalised to start a sentence. */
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

    /** Returns this engine with the terms for a stage that reads its input rather than a shuffle. */
    public Engine inAScan() {
        boolean maps = has(Trait.RUNS_MAP_ONLY);
        return with(new Terms(
                maps ? "map" : "task", maps ? "map phase" : "scan", terms.run, terms.countCode, terms.countFlag));
    }

    /** Returns this engine with the setting that decides the number of partitions under the given settings. */
    public Engine under(Function<String, Optional<String>> settings) {
        boolean startsElsewhere = has(Trait.ADAPTS)
                && settings.apply(JobProperties.INITIAL_PARTITIONS).isPresent()
                && Stream.of("enabled", "coalescePartitions.enabled")
                        .allMatch(name -> Boolean.parseBoolean(
                                settings.apply("spark.sql.adaptive." + name).orElse("true")));
        UnaryOperator<String> reworded =
                text -> text.replace(JobProperties.SHUFFLE_PARTITIONS, JobProperties.INITIAL_PARTITIONS);
        return startsElsewhere
                ? with(new Terms(
                        terms.unit,
                        terms.phase,
                        terms.run,
                        reworded.apply(terms.countCode),
                        reworded.apply(terms.countFlag)))
                : this;
    }

    private Engine with(Terms others) {
        return new Engine(label, others, nullSpellings, usualPartitioner, usualCount, costs, traits);
    }
}
