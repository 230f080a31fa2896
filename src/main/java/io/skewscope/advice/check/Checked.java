package io.skewscope.advice.check;

/** One thing that a partitioner was tried on. */
public sealed interface Checked {
    enum Scope implements Checked {
        EVERY_KEY,
        EVERY_RECORD,
        SECOND_JVM,
        PROBES
    }

    record Repeats(int keys) implements Checked {}
}
