package io.skewscope.model.plan;

import java.util.List;

/** Which of adaptive execution's rules may split a stage's partitions, going by the shape of its plan. */
public enum SplitRule {
    /** The stage joins exactly two shuffles, which the plan added for that join and feeds straight to it. */
    JOIN,
    /** The stage reads a REBALANCE. */
    REBALANCE,
    NONE,
    /** The plan is not known. */
    UNKNOWN;

    /**
     * Takes the origin of each shuffle that the stage reads, such as {@code ENSURE_REQUIREMENTS}, and whether they all
     * go straight into one join.
     */
    public static SplitRule of(List<String> origins, boolean feedOneJoin) {
        if (origins.size() == 1 && origins.get(0).contains("REBALANCE_PARTITIONS")) {
            return REBALANCE;
        }
        return origins.size() == 2
                        && feedOneJoin
                        && origins.stream()
                                .noneMatch(origin -> origin.matches(".*(REPARTITION|REBALANCE|REQUIRED_BY)_.*"))
                ? JOIN
                : NONE;
    }
}
