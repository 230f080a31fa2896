package io.skewscope.advice.check;

/** One of the tests that {@code check} ran on a partitioner. */
public sealed interface Checked {
    enum Scope implements Checked {
        EVERY_KEY,
        EVERY_RECORD,
        SECOND_JVM,
        PROBES
    }

    record Repeats(int keys) implements Checked {}
}
