package io.skewscope.advice.remedy;

import java.util.EnumSet;

/** What else a user must do, or know to be true, for a remedy to work. */
public sealed interface Requirement {
    /** Returns whether the job's result depends on this. Otherwise only the gain does, or the job fails aloud. */
    default boolean bearsOnResult() {
        return true;
    }

    /** Returns whether a passed proof leaves nothing to say of this. */
    default boolean isShownByARun() {
        return false;
    }

    enum Condition implements Requirement {
        NEW_SPLIT_POINTS,
        INNER_JOIN,
        NULL_MATCHES_NOTHING,
        AGGREGATE_IN_PARTS,
        ROWS_ARE_REPEATABLE,
        VALUES_VARY,
        KEY_IN_MANY_MAPS,
        FITS_IN_MEMORY,
        /** What the reducer writes for a record does not depend on its key's other records. */
        RECORDS_STAND_ALONE,
        /** The reducer writes the same, however often a value comes. */
        REPEATS_ARE_IGNORED,
        /** Nothing relies on finding all that was written for a key in one file. */
        KEY_IN_SEVERAL_FILES,
        /** Nothing after a repartition relies on a key's rows sharing a partition. */
        NO_GROUPS,

        /** The reducer carries nothing from key to key. */
        NO_STATE,

        /** Nothing relies on the order that one reducer gives to all keys. */
        NO_ORDER,

        /** Nothing relies on which file the job's own partitioner sends a key to. */
        ANY_FILE;

        @Override
        public boolean bearsOnResult() {
            return !EnumSet.of(NEW_SPLIT_POINTS, VALUES_VARY, KEY_IN_MANY_MAPS, FITS_IN_MEMORY)
                    .contains(this);
        }

        @Override
        public boolean isShownByARun() {
            return EnumSet.of(
                            AGGREGATE_IN_PARTS,
                            RECORDS_STAND_ALONE,
                            REPEATS_ARE_IGNORED,
                            VALUES_VARY,
                            KEY_IN_MANY_MAPS,
                            NO_STATE,
                            NO_ORDER)
                    .contains(this);
        }
    }

    /** Setting the reducer count makes the engine switch to the named hash. */
    record OtherHash(String hash) implements Requirement {
        @Override
        public boolean bearsOnResult() {
            return false;
        }
    }

    record Replication(int copies, boolean priced) implements Requirement {}

    /** A join's mapper, as samples found it, writes its records of a split key once for each piece. */
    record Copies(String mapper, int copies) implements Requirement {}

    record MergeStage(double seconds) implements Requirement {}
}
