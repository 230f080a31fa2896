package io.skewscope.model.load;

import io.skewscope.base.text.Figures;
import org.jspecify.annotations.Nullable;

/**
 * The quantity that a reducer's time is assumed to follow. Each unit is also the {@link KeyCost} that is linear in it.
 */
public enum LoadUnit implements KeyCost {
    RECORDS,
    BYTES;

    @Override
    public LoadUnit unit() {
        return this;
    }

    public double of(double records, double bytes) {
        return this == RECORDS ? records : bytes;
    }

    /** In a join, a key costs the larger of its records and its output rows. */
    @Override
    public double of(double records, double bytes, @Nullable JoinLoad joined) {
        if (joined == null || joined.outputRows() <= records) {
            return of(records, bytes);
        }
        return of(joined.outputRows(), bytes * joined.outputRows() / records);
    }

    /** Formats a load as in "60M records" or "1.2 GB". */
    public String format(double load) {
        return this == RECORDS ? Figures.count(load, "record") : Figures.size(load);
    }
}
