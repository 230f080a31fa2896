package io.skewscope.model.load;

import io.skewscope.key.Key;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The load that a key, or a piece of a split one, puts on a partition. */
public record KeyLoad(
        Key key,
        int partition,
        double records,
        double bytes,
        @Nullable JoinLoad joined) {

    /** Returns the key's records on the input's side of a join, or all its records if there is no join. */
    public double ownRecords() {
        return joined == null ? records : records - joined.otherRecords();
    }

    /** Returns a piece with the given share of the input's side and a full copy of the other side. */
    public KeyLoad piece(double share) {
        if (joined == null) {
            return spread(share);
        }
        return new KeyLoad(
                key,
                partition,
                ownRecords() * share + joined.otherRecords(),
                (bytes - joined.otherBytes()) * share + joined.otherBytes(),
                new JoinLoad(joined.otherRecords(), joined.otherBytes(), joined.outputRows() * share));
    }

    /** Returns the same load with a join's sides swapped. */
    public KeyLoad swapped() {
        return joined == null
                ? this
                : new KeyLoad(
                        key,
                        partition,
                        records,
                        bytes,
                        new JoinLoad(ownRecords(), bytes - joined.otherBytes(), joined.outputRows()));
    }

    /** Returns a piece with the given share of both sides, for a key that matches nothing. */
    public KeyLoad spread(double share) {
        return new KeyLoad(
                key,
                partition,
                records * share,
                bytes * share,
                joined == null
                        ? null
                        : new JoinLoad(
                                joined.otherRecords() * share,
                                joined.otherBytes() * share,
                                Math.min(ownRecords(), joined.outputRows()) * share));
    }

    /** Sorts the heaviest first and breaks ties by key, so that reports are the same in every run. */
    public static Comparator<KeyLoad> heaviestFirst(KeyCost cost) {
        return Comparator.<KeyLoad>comparingDouble(load -> -cost.of(load))
                .thenComparing(KeyLoad::key)
                .thenComparingInt(KeyLoad::partition);
    }
}
