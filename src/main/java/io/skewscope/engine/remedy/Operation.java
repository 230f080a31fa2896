package io.skewscope.engine.remedy;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a stage does with the records of one key. A remedy uses it to find which changes leave the result the same. */
public sealed interface Operation {
    /** Returns the operation that a user means by "aggregate": one whose partial results can be merged. */
    static Operation aggregate() {
        return new Aggregate(Merging.POSSIBLE, PartialAggregation.UNKNOWN);
    }

    /** Returns the operations that a user can name by their {@link #label}. */
    static List<Operation> named() {
        return List.of(
                aggregate(),
                new DistinctCount(),
                Join.of(JoinKind.INNER),
                Join.of(JoinKind.LEFT_OUTER),
                new Window(false),
                new Sort(),
                new Unknown());
    }

    /** Returns the operation's name in options and in JSON. */
    String label();

    /** Returns whether keys may go to any partition. */
    default boolean allowsAnyPartitioner() {
        return true;
    }

    /**
     * Returns whether a key's records may go to several reducers, given a merge afterwards or copies of a join's other
     * side.
     */
    default boolean allowsSplitting() {
        return false;
    }

    /** Returns whether the maps may reduce their own records first. */
    default boolean allowsCombining() {
        return false;
    }

    /** Returns whether records with a null key add nothing to the result. */
    default boolean allowsDroppingNulls() {
        return false;
    }

    /** Returns whether the maps could do the whole operation, if each had a copy of a join's other side. */
    default boolean allowsBroadcast() {
        return false;
    }

    default Merging merging() {
        return Merging.IMPOSSIBLE;
    }

    /** Returns the mapper whose records must be copied to each piece of a split key, or null if none is known. */
    default @Nullable String copiedMapper() {
        return null;
    }

    default Optional<Join> asJoin() {
        return this instanceof Join join ? Optional.of(join) : Optional.empty();
    }

    default boolean isJoin() {
        return this instanceof Join;
    }

    /** Returns whether anything is known about the operation. If not, the user may know more. */
    default boolean isKnown() {
        return !(this instanceof Unknown);
    }

    /** What merges the partial results of a key that is split. The names are part of the profile format. */
    enum Merging {
        /** Nothing that is known does, as for a median. */
        IMPOSSIBLE,
        /** Code that the user must name. */
        POSSIBLE,
        BY_THE_REDUCER,
        /** Adding them up does, as for a count. */
        BY_A_SUM,
        /** Together they already are the whole result. */
        NOT_NEEDED,
        /** None would be needed, but each reducer would write the key's file under the same name. */
        SAME_FILE_NAME,
        /** Nothing does, but the reducer ignores repeats of a value, so the maps may drop those. */
        DROPPING_REPEATS
    }

    /** Computes one result for each key. */
    record Aggregate(@Override Merging merging, PartialAggregation partial) implements Operation {
        @Override
        public String label() {
            return "aggregate";
        }

        @Override
        public boolean allowsSplitting() {
            return merging != Merging.IMPOSSIBLE;
        }

        @Override
        public boolean allowsCombining() {
            return allowsSplitting();
        }
    }

    /** Counts a key's distinct values. The counts of its pieces add up only if each value stays in one piece. */
    record DistinctCount() implements Operation {
        @Override
        public String label() {
            return "count-distinct";
        }

        @Override
        public Merging merging() {
            return Merging.BY_A_SUM;
        }

        @Override
        public boolean allowsSplitting() {
            return true;
        }
    }

    /**
     * Matches the input's records for a key with the other side's records.
     *
     * @param dropsInputNulls whether the input's rows with a null key are filtered out before the shuffle, on engines
     *     that do so
     * @param dropsOtherNulls the same for the other side
     * @param isGroupedAfter whether the same stage goes on to aggregate by the join's key, or has a window over it
     */
    record Join(JoinKind kind, boolean dropsInputNulls, boolean dropsOtherNulls, boolean isGroupedAfter)
            implements Operation {
        public static Join of(JoinKind kind) {
            return new Join(kind, !kind.keepsUnmatched(), kind != JoinKind.FULL_OUTER, false);
        }

        @Override
        public String label() {
            return allowsDroppingNulls() ? "inner-join" : allowsSplitting() ? "outer-join" : "other";
        }

        /**
         * Returns false for a full join, which would keep an unmatched row of the other side once for each copy, and
         * for an existence join, which a remedy's SQL cannot express.
         */
        @Override
        public boolean allowsSplitting() {
            return kind != JoinKind.FULL_OUTER && kind != JoinKind.EXISTENCE;
        }

        @Override
        public boolean allowsDroppingNulls() {
            return !kind.keepsUnmatched();
        }

        @Override
        public boolean allowsBroadcast() {
            return allowsSplitting();
        }
    }

    /**
     * Each row's result depends on the other rows of its key.
     *
     * @param isWhole whether it is known to be an aggregate of all of them, and so the same for each
     */
    record Window(boolean isWhole) implements Operation {
        @Override
        public String label() {
            return "window";
        }
    }

    /** The result is in order across the partitions, so each partition must hold a range of keys. */
    record Sort() implements Operation {
        @Override
        public String label() {
            return "sort";
        }

        @Override
        public boolean allowsAnyPartitioner() {
            return false;
        }
    }

    /** The plan shows that the stage only brings each key's rows together. Later steps may rely on that grouping. */
    record Repartition() implements Operation {
        @Override
        public String label() {
            return "other";
        }
    }

    /**
     * What samples of a job's own reducer showed.
     *
     * @param copiedMapper for a join, the mapper whose records each piece of a split key needs; otherwise null
     */
    record Sampled(
            @Override Merging merging, @Override @Nullable String copiedMapper) implements Operation, Serializable {
        public static Sampled of(Merging merging) {
            return new Sampled(merging, null);
        }

        private boolean aggregates() {
            return merging == Merging.BY_THE_REDUCER || merging == Merging.BY_A_SUM;
        }

        @Override
        public String label() {
            return aggregates() ? "aggregate" : "other";
        }

        @Override
        public boolean allowsSplitting() {
            return aggregates() || merging == Merging.NOT_NEEDED;
        }

        @Override
        public boolean allowsCombining() {
            return merging == Merging.BY_THE_REDUCER || merging == Merging.DROPPING_REPEATS;
        }

        /** A reducer that nothing merges may still be a join or a distinct count. */
        @Override
        public boolean isKnown() {
            return merging != Merging.IMPOSSIBLE;
        }
    }

    record Unknown() implements Operation {
        @Override
        public String label() {
            return "other";
        }
    }
}
