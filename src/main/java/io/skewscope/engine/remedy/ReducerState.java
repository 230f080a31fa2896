package io.skewscope.engine.remedy;

/** What a job's reducer was seen to carry from one group to the next. The names are part of the profile format. */
public enum ReducerState {
    UNKNOWN,

    /** It writes the same for a group, whichever other groups its task has. */
    NONE,

    /** It relies on the groups that the job's partitioner keeps together, as in a secondary sort without grouping. */
    WITHIN_BUCKETS,

    /** What it writes depends on which groups share its task, as for a top ten. */
    ACROSS_KEYS,
    /** The program opens its one reducer's file by name, and would miss any other's. */
    ONE_FILE
}
