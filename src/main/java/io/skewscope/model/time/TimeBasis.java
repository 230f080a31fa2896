package io.skewscope.model.time;

/** Says where a report's times come from. */
public enum TimeBasis {
    ASSUMED,
    CALIBRATED,
    /** The job's own reducer was timed on this machine. */
    TIMED,
    MEASURED
}
