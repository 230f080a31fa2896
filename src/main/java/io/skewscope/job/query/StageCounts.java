package io.skewscope.job.query;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.QueryKeyFormat;
import io.skewscope.input.profile.StageKey;
import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore;
import io.skewscope.key.count.Counts;
import io.skewscope.key.count.JoinedCounts;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.Tally;
import java.util.function.BiConsumer;

/** Converts the keys that Spark returned for a stage into Skewscope's own counts. */
final class StageCounts {
    private StageCounts() {}

    static Counts of(StageShape shape, QueryKeyFormat format, String queryName, BlockStore store) {
        KeyCounter counter = new KeyCounter(store);
        if (shape.isPaired()) {
            return JoinedCounts.collect(
                    counter,
                    out -> forEach(shape, format, queryName, (key, counted) -> {
                        long records = counted.records().get(shape.lead);
                        long bytes = counted.bytes().get(shape.lead);
                        long others = counted.allRecords() - records;
                        out.visit(
                                key,
                                records,
                                valueBytes(bytes, records),
                                new JoinedCounts.OtherSide(
                                        others, counted.allBytes() - bytes - others, counted.outputRows()));
                    }));
        }
        Tally tally = counter.newTally();
        forEach(
                shape,
                format,
                queryName,
                (key, counted) ->
                        tally.add(key, counted.allRecords(), valueBytes(counted.allBytes(), counted.allRecords())));
        return counter.finish();
    }

    /** Subtracts one byte for each record, since a workload adds that byte back for the length of the key. */
    private static long valueBytes(long bytes, long records) {
        return Math.max(0, bytes - records);
    }

    private static void forEach(
            StageShape shape, QueryKeyFormat format, String queryName, BiConsumer<Key, StageKey> action) {
        int bundles = 0;
        for (StageKey each : shape.keys) {
            action.accept(
                    each.key().isEmpty()
                            ? format.bundle(bundles++, each.hash(), each.keys())
                            : key(each, format, queryName),
                    each);
        }
    }

    private static Key key(StageKey key, QueryKeyFormat format, String queryName) {
        try {
            return format.key(key.key(), key.hash());
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    queryName + ": the key " + Printable.quoted(key.key().toString()) + " is not of the type "
                            + format.typeName() + ". Count the query again.",
                    e);
        }
    }
}
