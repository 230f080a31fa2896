package io.skewscope.load;

/** How times are known. */
public enum TimeBasis {
    ASSUMED,
    CALIBRATED,
    MEASURED
}
