package io.skewscope.engine.remedy;

/** What an engine's map tasks do to a key's rows before they shuffle them. */
public enum PartialAggregation {
    /** The partial aggregation is unknown, because the user gave only data and no plan. */
    UNKNOWN,
    NONE,
    /** Each map sends one small record for a key, such as its sum. */
    SUMS,
    /** Each map sends one record for a key, which holds all of its values, as for {@code collect_list}. */
    COLLECTS
}
