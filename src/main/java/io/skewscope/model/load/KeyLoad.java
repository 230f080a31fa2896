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

    /** Its records on the input's side of a join, or all outside one. */
    public double ownRecords() {
        return joined == null ? records : records - joined.otherRecords();
    }

    /** That share of the input's side, with a copy of all that the other side has. */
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

    /** That share of both sides, for a key that matches nothing. */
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

    /** The heaviest first, and equal ones in key order, so that reports are the same in every run. */
    public static Comparator<KeyLoad> heaviestFirst(KeyCost cost) {
        return Comparator.<KeyLoad>comparingDouble(load -> -cost.of(load))
                .thenComparing(KeyLoad::key)
                .thenComparingInt(KeyLoad::partition);
    }
}
