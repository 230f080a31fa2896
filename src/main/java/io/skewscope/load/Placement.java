package io.skewscope.load;

import io.skewscope.keys.Key;
import io.skewscope.keys.Placed;
import io.skewscope.partition.Partitioner;

/** Gives a key's load to partitions: to one, to several if it is salted, or to none if it is dropped. */
public interface Placement {
    void place(Key key, double records, double bytes, Loads loads);

    static Placement by(Partitioner partitioner) {
        return (key, records, bytes, loads) -> loads.add(partitioner.partition(key), key, records, bytes);
    }

    /** For {@link Placed} keys, which carry the partition that a user's class gave them. */
    static Placement recorded() {
        return (placed, records, bytes, loads) ->
                loads.add(Placed.partition(placed), Placed.key(placed), records, bytes);
    }
}
