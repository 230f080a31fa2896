package io.skewscope.engine.remedy;

import java.util.Optional;

/** Which rows a join gives. The input is its left side. */
public enum JoinKind {
    INNER,
    LEFT_OUTER,
    FULL_OUTER,
    SEMI,
    ANTI,
    /** One row for each row of the input, with or without a match: for EXISTS under an OR, or a scalar subquery. */
    EXISTENCE;

    /** From Spark's name for it; empty for a name that is not known here. A right outer join is a left one with its sides swapped. */
    public static Optional<JoinKind> named(String name) {
        return Optional.ofNullable(
                switch (name.replaceFirst("\\(.*", "")) {
                    case "Inner", "Cross" -> INNER;
                    case "LeftOuter", "RightOuter" -> LEFT_OUTER;
                    case "FullOuter" -> FULL_OUTER;
                    case "LeftSemi" -> SEMI;
                    case "LeftAnti" -> ANTI;
                    case "ExistenceJoin", "LeftSingle" -> EXISTENCE;
                    default -> null;
                });
    }

    public boolean keepsUnmatched() {
        return this != INNER && this != SEMI;
    }

    /** For a key with so many records on each side. */
    public double outputRows(double own, double others) {
        if (own == 0 || others == 0) {
            return this == FULL_OUTER ? own + others : keepsUnmatched() ? own : 0;
        }
        return this == SEMI || this == EXISTENCE ? own : this == ANTI ? 0 : own * others;
    }
}
