package io.skewscope.advice.diagnose;

/** A judgement of the data, not of the machines. */
public enum Verdict {
    BALANCED,
    SKEWED,
    /** A reducer's load is unknown, or sampling noise explains the skew. */
    INCONCLUSIVE,
    /** There are fewer than two reducers. */
    NOT_APPLICABLE
}
