package io.skewscope.engine.hadoop;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.error.Warning;
import io.skewscope.base.text.Figures;
import io.skewscope.engine.partition.HashSteps;
import io.skewscope.engine.partition.Partitioner;
import io.skewscope.engine.partition.PartitionerFactory;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.count.KeyCounts;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives some keys partitions of their own, and sends the others over the remaining partitions, in order. */
public record Pinned(PartitionerFactory rest, Map<Key, Integer> pins) implements PartitionerFactory {
    @Override
    public String title() {
        return rest.title() + " with " + Figures.count(pins.size(), "pinned key");
    }

    @Override
    public PartitionerFactory fittedTo(KeyCounts counts, double scale, Set<Key> leftOut) {
        Set<Key> elsewhere = new HashSet<>(leftOut);
        elsewhere.addAll(pins.keySet());
        return new Pinned(rest.fittedTo(counts, scale, elsewhere), pins);
    }

    @Override
    public boolean allows(int reducers) {
        int free = reducers - Set.copyOf(pins.values()).size();
        return reducers > Collections.max(pins.values()) && free > 0 && rest.allows(free);
    }

    @Override
    public Partitioner build(int reducers) {
        Set<Integer> owned = Set.copyOf(pins.values());
        if (Collections.max(owned) >= reducers) {
            throw new UserException(
                    "%s names partition %s, but %s reducers have only 0 to %s. Lower it, or raise %s.",
                    Setting.PIN, Collections.max(owned), reducers, reducers - 1, Setting.REDUCERS);
        }
        int[] free = IntStream.range(0, reducers)
                .filter(partition -> !owned.contains(partition))
                .toArray();
        Partitioner others = free.length > 0
                ? rest.forCount(free.length)
                : key -> {
                    throw new UserException(
                            "%s takes all %s partitions, and leaves none for the other keys. Raise %s.",
                            Setting.PIN, reducers, Setting.REDUCERS);
                };
        return new Partitioner() {
            @Override
            public int partition(Key key) {
                Integer pinned = pins.get(key);
                return pinned != null ? pinned : free[others.partition(key)];
            }

            @Override
            public List<Warning> warnings() {
                return others.warnings();
            }
        };
    }

    @Override
    public boolean ordersKeys() {
        return rest.ordersKeys();
    }

    @Override
    public boolean readsPartOfKey() {
        return rest.readsPartOfKey();
    }

    @Override
    public Set<Key> pinnedKeys() {
        return pins.keySet();
    }

    @Override
    public HashSteps explain(Key key, KeyFormat format, Partitioner partitioner, int reducers) {
        return reducers == 1
                ? HashSteps.ONE_REDUCER
                : pins.containsKey(key)
                        ? HashSteps.unhashed("It is pinned there.")
                        : HashSteps.unhashed(rest.title() + " over the partitions that no key is pinned to.");
    }
}
