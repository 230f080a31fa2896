package io.skewscope.model.load;

import io.skewscope.key.Key;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Keeps the heaviest of the keys that it is offered. */
final class HeaviestKeys {
    /** Limits the bytes held for very long keys, so fewer of those are kept. */
    private static final long MOST_KEY_BYTES = 16 << 20;

    private static final int LONG_KEY_BYTES = 1024;
    private final KeyCost cost;
    private final int limit;
    private final PriorityQueue<KeyLoad> lightestFirst;
    private @Nullable KeyLoad threshold;
    private long keyBytes;

    HeaviestKeys(KeyCost cost, int limit) {
        this.cost = cost;
        this.limit = limit;
        lightestFirst = new PriorityQueue<>(KeyLoad.heaviestFirst(cost).reversed());
    }

    void offer(Key key, int partition, double records, double bytes, @Nullable JoinLoad joined) {
        if (threshold == null || beats(cost.of(records, bytes, joined), key, partition, threshold, cost)) {
            keep(new KeyLoad(key.copy(), partition, records, bytes, joined));
        }
    }

    static boolean beats(double load, Key key, int partition, KeyLoad other, KeyCost cost) {
        if (load != cost.of(other)) {
            return load > cost.of(other);
        }
        int order = key.compareTo(other.key());
        return order < 0 || (order == 0 && partition < other.partition());
    }

    private void keep(KeyLoad key) {
        lightestFirst.add(key);
        keyBytes += charge(key);
        boolean full = lightestFirst.size() >= limit;
        while (lightestFirst.size() > limit || (keyBytes > MOST_KEY_BYTES && lightestFirst.size() > 1)) {
            keyBytes -= charge(lightestFirst.remove());
            full = true;
        }
        threshold = full || threshold != null ? lightestFirst.peek() : null;
    }

    private static int charge(KeyLoad key) {
        return Math.max(0, key.key().length() - LONG_KEY_BYTES);
    }

    void addAll(HeaviestKeys other) {
        other.lightestFirst.forEach(this::keep);
    }

    List<KeyLoad> toList() {
        return lightestFirst.stream().sorted(KeyLoad.heaviestFirst(cost)).toList();
    }
}
