package io.skewscope.engine.remedy;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** What an engine's map tasks do to a key's rows before they shuffle them. A later constant allows less. */
public enum PartialAggregation {
    /** The partial aggregation is unknown, because the user gave only data and no plan. */
    UNKNOWN,

    NONE,

    /** Each map sends one small record for a key, such as its sum, and the results of a key's parts can be merged. */
    SUMS,

    /** Each map sends one small record for a key, but the results of its parts can't be merged, as for a distinct count. */
    SUMMARISES,

    /** Each map sends one record for a key, which may hold all of its values, as for {@code collect_list}. */
    COLLECTS;

    private static final Set<String> MERGING = words(
            "sum try_sum count count_if min max avg mean try_avg first last first_value last_value any_value bool_and bool_or every any some bit_and bit_or bit_xor");

    private static final Set<String> SMALL = words(
            "distinct approx_count_distinct max_by min_by stddev std stddev_pop stddev_samp variance var_pop var_samp skewness kurtosis corr covar_pop covar_samp pivotfirst bloom_filter_agg");

    private static final String DISTINCT = "distinct ";

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }

    /** Classes Spark's aggregate functions by their names. One that is not known here, as a user's own, may hold anything. */
    public static PartialAggregation of(List<String> functions) {
        return functions.stream()
                .map(PartialAggregation::ofOne)
                .max(Comparator.naturalOrder())
                .orElse(SUMS);
    }

    /** A key's parts may share a value, so a function of distinct values does not merge. */
    private static PartialAggregation ofOne(String function) {
        String name = function.startsWith(DISTINCT) ? function.substring(DISTINCT.length()) : function;
        if (MERGING.contains(name)) {
            return function.startsWith(DISTINCT) ? SUMMARISES : SUMS;
        }
        return SMALL.contains(name) ? SUMMARISES : COLLECTS;
    }
}
