package io.skewscope.history.read;

import org.jspecify.annotations.Nullable;

/** A run of several stages, of which one at a time is reported. */
public interface StagedRun {
    /** Returns a builder for the wanted stage or, if that is null, for the one that lost most time to imbalance. */
    RunBuilder builder(@Nullable String wanted);
}
