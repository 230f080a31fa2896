package io.skewscope.model.plan;

/** Identifies one stage of a job, and says how its tasks get their records. */
public record StageLabel(int id, String name, Kind kind) {
    /** The label of a job that has no other stage. */
    public static final StageLabel ONLY = new StageLabel(1, "reduce", Kind.BY_KEY);

    public enum Kind {
        /** The tasks read a shuffle that is partitioned by key. */
        BY_KEY,
        /** The tasks read the ranges of a query's sort. */
        BY_RANGE,
        /** The plan sends every row to a single task. */
        TO_ONE,
        /** The tasks follow the input's splits, as in a scan or a map phase. */
        SCAN
    }

    public boolean isScan() {
        return kind == Kind.SCAN;
    }
}
