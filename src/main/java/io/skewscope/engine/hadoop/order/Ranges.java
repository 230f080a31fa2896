package io.skewscope.engine.hadoop.order;

import io.skewscope.base.error.Warning;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.key.Boundaries;
import io.skewscope.key.Key;
import java.util.List;

/**
 * Hadoop's {@code TotalOrderPartitioner}: keys in their own order, and one equal to a split point goes to its right.
 */
public record Ranges(Boundaries points, List<Warning> warnings) implements Partitioner {
    public static final String TITLE = "TotalOrderPartitioner";

    Ranges(List<Key> splitPoints, List<Warning> warnings) {
        this(new Boundaries(splitPoints), warnings);
    }

    @Override
    public List<Key> splitPoints() {
        return points.keys();
    }

    @Override
    public int partition(Key key) {
        return points.rangeOf(key);
    }
}
