package io.skewscope.history.run;

import io.skewscope.base.error.UserException;

/** Thrown when a run was read but has no stage that reads a shuffle. */
public final class NoShuffleStage extends UserException {
    private final JobRun.Identity identity;
    private final boolean whole;

    public NoShuffleStage(String message, JobRun.Identity identity, boolean whole) {
        super(message);
        this.identity = identity;
        this.whole = whole;
    }

    public JobRun.Identity identity() {
        return identity;
    }

    /** Returns whether the dump reaches the run's end. */
    public boolean isWhole() {
        return whole;
    }
}
