package io.skewscope.model.load;

import org.jspecify.annotations.Nullable;

/**
 * The time that a job's own reducer takes for a group of n records: {@code group + record * n + growth * n^exponent}
 * seconds.
 */
public record GroupCost(
        double groupSeconds,
        double recordSeconds,
        double growthSeconds,
        double exponent,
        @Nullable HeapUse heap) implements KeyCost {
    /** From this exponent on, a cost is clearly not linear. A sort's stays well below it. */
    public static final double STEEP = 1.45;

    @Override
    public LoadUnit unit() {
        return LoadUnit.SECONDS;
    }

    public double seconds(double records) {
        return groupSeconds * Math.min(1, records)
                + recordSeconds * records
                + (growthSeconds == 0 ? 0 : growthSeconds * Math.pow(records, exponent));
    }

    @Override
    public double of(double records, double bytes, @Nullable JoinLoad joined) {
        return LoadUnit.MICROS * seconds(records);
    }

    public boolean isSteep() {
        return exponent >= STEEP;
    }

    /** Exact counts give the same verdict on every run, so times are judged only where counts would mislead. */
    @Override
    public KeyCost judged() {
        return isSteep() ? this : LoadUnit.RECORDS;
    }

    /** Returns this cost with more time for each record, as for a cluster's shuffle. */
    public GroupCost plusForEachRecord(double seconds) {
        return new GroupCost(groupSeconds, recordSeconds + seconds, growthSeconds, exponent, heap);
    }
}
