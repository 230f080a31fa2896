package io.skewscope.history.read;

import org.jspecify.annotations.Nullable;

/** A run of several stages, of which one at a time is reported. */
public interface StagedRun {
    /** The stage that is asked for, or the one that lost most time to imbalance. */
    RunBuilder builder(@Nullable String wanted);
}
