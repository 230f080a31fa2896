package io.skewscope.engine;

import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import java.util.List;
import java.util.Map;

/** The shuffle of a job whose keys are available only in serialized form. */
public interface SerializedShuffle {
    /**
     * Counts of keys in the format of the {@link #spec}.
     *
     * @param groups the number of groups on each reducer if that needs the job's comparators, and otherwise empty
     */
    record Grouped(PlacedCounts placed, List<Long> groups) {}

    ShuffleSpec spec();

    /** Groups counts of serialized keys as the reducers would. This consumes {@code serialized}. */
    Grouped group(PlacedCounts serialized, int reducers);

    /** Converts a key in the spec's format to the form that a profile stores. */
    Key rawBytes(Key key);

    /**
     * Returns the properties needed to set this shuffle up again. The job's others are left out, as they may be secret.
     */
    Map<String, String> shapingProperties();
}
