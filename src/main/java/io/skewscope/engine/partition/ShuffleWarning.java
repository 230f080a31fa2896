package io.skewscope.engine.partition;

import io.skewscope.base.error.Warning;
import io.skewscope.key.KeyLabel;
import org.jspecify.annotations.Nullable;

/** A warning about how the stage's partitioner was set up or called. */
public sealed interface ShuffleWarning extends Warning {
    /** Nothing read the property. {@code readBy} names a built-in partitioner that would read it, or is null. */
    record UnreadProperty(
            String name, String partitioner, @Nullable String readBy) implements ShuffleWarning {}

    /** Hadoop misplaces key fields after a separator of several bytes. */
    record WideSeparator(String separator) implements ShuffleWarning {}

    /** The hash applies only while the engine picks the number of reducers, and not once the property sets it. */
    record CountChangesHash(String hash, String engine, String property, String otherHash) implements ShuffleWarning {}

    record CountAssumed(int count, String unit) implements ShuffleWarning {}

    record TooFewSamples(Sampling sampling, long drawn, int reducers) implements ShuffleWarning {}

    record DuplicateSplitPoint(Sampling sampling, KeyLabel point) implements ShuffleWarning {}
}
