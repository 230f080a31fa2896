package io.skewscope.job.jar.child;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The totals of the map tasks that ran.
 *
 * @param shuffleBytes the bytes for each reducer if Hadoop's own buffer wrote them, or else empty
 * @param someValues a few serialized values, in hex
 * @param combinedInParts whether a map ran the combiner on several spills
 */
public record MapTotals(
        long inputRecords,
        long outputRecords,
        List<Long> shuffleBytes,
        List<String> someValues,
        boolean combinedInParts)
        implements Serializable {
    public static final MapTotals NONE = new MapTotals(0, 0, List.of(), List.of(), false);

    public static final int VALUES_KEPT = 4;

    public MapTotals plus(MapTotals other) {
        return new MapTotals(
                inputRecords + other.inputRecords,
                outputRecords + other.outputRecords,
                shuffleBytes.isEmpty()
                        ? other.shuffleBytes
                        : IntStream.range(0, shuffleBytes.size())
                                .mapToObj(at -> shuffleBytes.get(at)
                                        + (other.shuffleBytes.isEmpty() ? 0 : other.shuffleBytes.get(at)))
                                .toList(),
                // The values are sorted, so that the same ones are kept whichever task ended first.
                Stream.concat(someValues.stream(), other.someValues.stream())
                        .distinct()
                        .sorted()
                        .limit(VALUES_KEPT)
                        .toList(),
                combinedInParts || other.combinedInParts);
    }
}
