package io.skewscope.history.read;

/** A run of several stages, of which one at a time is reported. */
public interface StagedRun {
    /** Returns a builder for the chosen stage. */
    RunBuilder builder(StageChoice choice);
}
