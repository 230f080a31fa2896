package io.skewscope.model.load;

import io.skewscope.engine.partition.Partitioner;
import io.skewscope.key.Key;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a key's load to partitions: to one, to several if it is salted, or to none if it is dropped. */
public interface Placement {
    void place(Key key, double records, double bytes, @Nullable JoinLoad joined, Loads loads);

    static Placement by(Partitioner partitioner) {
        return (key, records, bytes, joined, loads) ->
                loads.add(partitioner.partition(key), key, records, bytes, joined);
    }

    default Placement without(Predicate<Key> dropped) {
        return (key, records, bytes, joined, loads) -> {
            if (!dropped.test(key)) {
                place(key, records, bytes, joined, loads);
            }
        };
    }
}
