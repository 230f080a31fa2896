package io.skewscope.model.load;

import io.skewscope.key.Key;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A workload's totals and its heaviest keys. The keys are not placed, so their partition is given as 0.
 *
 * @param load the sum of the keys' costs
 * @param wanted the load of each requested key that the workload has
 */
public record KeySummary(double records, double bytes, double load, List<KeyLoad> heaviest, Map<Key, KeyLoad> wanted) {
    private record Finder(Set<Key> keys, int longest, Map<Key, KeyLoad> found) implements LoadVisitor {
        Finder(Set<Key> keys) {
            this(keys, keys.stream().mapToInt(Key::length).max().orElse(-1), new ConcurrentHashMap<>());
        }

        @Override
        public void visit(Key key, double records, double bytes, @Nullable JoinLoad joined) {
            if (key.length() <= longest && keys.contains(key)) {
                Key kept = key.copy();
                found.put(kept, new KeyLoad(kept, 0, records, bytes, joined));
            }
        }
    }

    private static final class Visitor implements LoadVisitor {
        final HeaviestKeys keys;
        final KeyCost cost;
        final Workload.Buckets buckets;
        final Finder finder;
        double records;
        double bytes;
        double load;

        Visitor(KeyCost cost, int keysKept, Workload.Buckets buckets, Finder finder) {
            this.finder = finder;
            this.buckets = buckets;
            this.cost = cost;
            keys = new HeaviestKeys(cost, keysKept);
        }

        @Override
        public void visit(Key key, double keyRecords, double keyBytes, @Nullable JoinLoad joined) {
            finder.visit(key, keyRecords, keyBytes, joined);
            records += keyRecords;
            bytes += keyBytes;
            load += cost.of(keyRecords, keyBytes, joined);
            if (buckets.keysIn().applyAsLong(key) == 0) {
                keys.offer(key, 0, keyRecords, keyBytes, joined);
            }
        }

        Visitor absorb(Visitor other) {
            records += other.records;
            bytes += other.bytes;
            load += other.load;
            keys.addAll(other.keys);
            return this;
        }
    }

    /** Summarises the workload, ranking keys by their records. */
    public static KeySummary byRecords(Workload workload, int keysKept) {
        return of(workload, LoadUnit.RECORDS, keysKept);
    }

    /** Summarises the workload for a caller that needs only its total records and bytes. */
    public static KeySummary totals(Workload workload) {
        return byRecords(workload, 1);
    }

    public static KeySummary of(Workload workload, KeyCost cost, int keysKept) {
        return of(workload, cost, keysKept, Set.of());
    }

    public static KeySummary of(Workload workload, KeyCost cost, int keysKept, Set<Key> wanted) {
        Finder finder = new Finder(wanted);
        Visitor all = workload.fold(() -> new Visitor(cost, keysKept, workload.buckets(), finder)).stream()
                .reduce(Visitor::absorb)
                .orElseThrow();
        return new KeySummary(all.records, all.bytes, all.load, all.keys.toList(), finder.found);
    }

    /** Returns the load of each given key that the workload has. */
    public static Map<Key, KeyLoad> lookUp(Workload workload, Set<Key> keys) {
        Finder finder = new Finder(keys);
        if (!keys.isEmpty()) {
            workload.fold(() -> finder);
        }
        return finder.found;
    }
}
