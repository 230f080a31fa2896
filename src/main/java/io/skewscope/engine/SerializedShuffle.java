package io.skewscope.engine;

import io.skewscope.key.Key;
import io.skewscope.key.count.PlacedCounts;
import java.util.List;
import java.util.Map;

/** The shuffle of a job whose keys come as the bytes that it serializes. */
public interface SerializedShuffle {
    /**
     * Counts of keys in the format of the {@link #spec}.
     *
     * @param groups how many each reducer would count, where that takes the job's comparators; otherwise empty
     */
    record Grouped(PlacedCounts placed, List<Long> groups) {}

    ShuffleSpec spec();

    /** Uses up the counts, which are of serialized keys. */
    Grouped group(PlacedCounts serialized, int reducers);

    /** A key of the spec's format as a profile holds it. */
    Key spelling(Key key);

    /** The properties that it would take to set this shuffle up again, and none of the job's others, which may be secret. */
    Map<String, String> shapingProperties();
}
