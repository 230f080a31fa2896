package io.skewscope.engine.remedy;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kind of a join, which decides the rows that it outputs. The input is the left side. */
public enum JoinKind {
    INNER,
    LEFT_OUTER,
    FULL_OUTER,
    SEMI,
    ANTI,
    /** Outputs one row for each input row, with or without a match, as for EXISTS under an OR or a scalar subquery. */
    EXISTENCE;

    /**
     * Returns the kind for Spark's name, or empty if the name is unknown. A right outer join is a left one with its
     * sides swapped.
     */
    public static Optional<JoinKind> named(@Nullable String name) {
        return Optional.ofNullable(
                switch (String.valueOf(name).replaceFirst("\\(.*", "")) {
                    case "Inner", "Cross" -> INNER;
                    case "LeftOuter", "RightOuter" -> LEFT_OUTER;
                    case "FullOuter" -> FULL_OUTER;
                    case "LeftSemi" -> SEMI;
                    case "LeftAnti" -> ANTI;
                    case "ExistenceJoin", "LeftSingle" -> EXISTENCE;
                    default -> null;
                });
    }

    public static boolean preservesRight(@Nullable String name) {
        return "RightOuter".equals(name);
    }

    /** Returns whether the join asks only if the other side has a match, and takes none of its columns. */
    public boolean onlyTestsForAMatch() {
        return this == SEMI || this == ANTI || this == EXISTENCE;
    }

    public boolean keepsUnmatched() {
        return this != INNER && this != SEMI;
    }

    /** Returns the number of output rows for a key with the given number of records on each side. */
    public double outputRows(double own, double others) {
        if (own == 0 || others == 0) {
            return this == FULL_OUTER ? own + others : keepsUnmatched() ? own : 0;
        }
        return this == SEMI || this == EXISTENCE ? own : this == ANTI ? 0 : own * others;
    }
}
