package io.skewscope.engine.remedy;

import java.util.List;
import java.util.Optional;

/** What a stage does with the records of one key. A remedy asks it which changes leave the result as it is. */
public sealed interface Operation {
    /** What a user means by "aggregate": one whose parts can be merged. */
    static Operation aggregate() {
        return new Aggregate(true, PartialAggregation.UNKNOWN);
    }

    /** Those that a user can name, each by its {@link #label}. */
    static List<Operation> named() {
        return List.of(
                aggregate(),
                new DistinctCount(),
                Join.of(JoinKind.INNER),
                Join.of(JoinKind.LEFT_OUTER),
                new Window(),
                new Sort(),
                new Unknown());
    }

    /** Its name in options and in JSON. */
    String label();

    /** Whether keys may go to any partition. */
    default boolean allowsAnyPartitioner() {
        return true;
    }

    /** Whether a key's records may go to several reducers, given a merge afterwards or copies of a join's other side. */
    default boolean allowsSplitting() {
        return false;
    }

    /** Whether the maps may reduce their own records first. */
    default boolean allowsCombining() {
        return false;
    }

    /** Whether records with a null key add nothing to the result. */
    default boolean allowsDroppingNulls() {
        return false;
    }

    /** Whether the maps could do all of it, if each had a copy of a join's other side. */
    default boolean allowsBroadcast() {
        return false;
    }

    default Optional<Join> asJoin() {
        return this instanceof Join join ? Optional.of(join) : Optional.empty();
    }

    default boolean isJoin() {
        return this instanceof Join;
    }

    /** Whether anything is known of it. If not, the user may know more. */
    default boolean isKnown() {
        return !(this instanceof Unknown);
    }

    /**
     * One result for each key.
     *
     * @param merges whether the results for parts of a key's records can be merged into the result for all, as sums can and medians can't
     */
    record Aggregate(boolean merges, PartialAggregation partial) implements Operation {
        @Override
        public String label() {
            return "aggregate";
        }

        @Override
        public boolean allowsSplitting() {
            return merges;
        }

        @Override
        public boolean allowsCombining() {
            return merges;
        }
    }

    /** The counts of two parts can't be added, since a value may be in both. */
    record DistinctCount() implements Operation {
        @Override
        public String label() {
            return "count-distinct";
        }
    }

    /**
     * The input's records of a key are matched with those of another side.
     *
     * @param dropsInputNulls whether the input's rows with a null key are filtered out before the shuffle, by an engine that does so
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

        /** A full join would keep an unmatched row of the other side once for each copy. A remedy's SQL has no form for an existence join. */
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

    /** Each row's result depends on the other rows of its key. */
    record Window() implements Operation {
        @Override
        public String label() {
            return "window";
        }
    }

    /** The result is in order across the partitions, so each must hold a range of keys. */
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

    /** A plan shows that the stage only brings each key's rows together. Whatever reads them may rely on that. */
    record Repartition() implements Operation {
        @Override
        public String label() {
            return "other";
        }
    }

    record Unknown() implements Operation {
        @Override
        public String label() {
            return "other";
        }
    }
}
