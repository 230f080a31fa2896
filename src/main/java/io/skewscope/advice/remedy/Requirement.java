package io.skewscope.advice.remedy;

/** What else a user must do, or know to be true, for a remedy to work. */
public sealed interface Requirement {
    enum Condition implements Requirement {
        NEW_SPLIT_POINTS,
        INNER_JOIN,
        NULL_MATCHES_NOTHING,
        AGGREGATE_IN_PARTS,
        ROWS_DIFFER,
        VALUES_VARY,
        KEY_IN_MANY_MAPS,
        FITS_IN_MEMORY
    }

    /** Setting the reducer count makes the engine switch to the named hash. */
    record OtherHash(String hash) implements Requirement {}

    /** The job must not rely on the grouping or order of its own partitioner. */
    record Replaces(String partitioner) implements Requirement {}

    record Replication(int copies, boolean priced) implements Requirement {}

    record MergeStage(double seconds) implements Requirement {}
}
