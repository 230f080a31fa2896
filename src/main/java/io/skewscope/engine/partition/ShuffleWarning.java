package io.skewscope.engine.partition;

import io.skewscope.base.error.Warning;
import io.skewscope.key.KeyLabel;
import org.jspecify.annotations.Nullable;

/** What a user should know of how the job's partitioner was set up or called. */
public sealed interface ShuffleWarning extends Warning {
    /** The other partitioner is a built-in one that would read the property, or null. */
    record UnreadProperty(
            String name, String partitioner, @Nullable String readBy) implements ShuffleWarning {}

    /** Hadoop misplaces key fields after a separator of several bytes. */
    record WideSeparator(String separator) implements ShuffleWarning {}

    /** The hash holds only while its engine picks the count, and not once the property sets one. */
    record CountChangesHash(String hash, String engine, String property, String otherHash) implements ShuffleWarning {}

    record TooFewSamples(Sampling sampling, long drawn, int reducers) implements ShuffleWarning {}

    record DuplicateSplitPoint(Sampling sampling, KeyLabel point) implements ShuffleWarning {}
}
