package io.skewscope.model.load;

import io.skewscope.base.text.Figures;
import org.jspecify.annotations.Nullable;

/** The quantity that a load is measured in. Records and bytes are also the {@link KeyCost} that is linear in them. */
public enum LoadUnit implements KeyCost {
    RECORDS,
    BYTES,
    /** Time, which only a {@link GroupCost} gives. Loads are whole numbers, so they are kept in microseconds. */
    SECONDS;

    public static final double MICROS = 1e6;

    @Override
    public LoadUnit unit() {
        return this;
    }

    /** Returns the part of a load that the records and bytes show by themselves. */
    public double of(double records, double bytes) {
        return this == RECORDS ? records : this == BYTES ? bytes : 0;
    }

    /** In a join, a key costs the larger of its records and its output rows. */
    @Override
    public double of(double records, double bytes, @Nullable JoinLoad joined) {
        if (joined == null || joined.outputRows() <= records) {
            return of(records, bytes);
        }
        return of(joined.outputRows(), bytes * joined.outputRows() / records);
    }

    /** Formats a load as in "60M records", "1.2 GB" or "8.5s". */
    public String format(double load) {
        return this == RECORDS
                ? Figures.count(load, "record")
                : this == BYTES ? Figures.size(load) : Figures.duration(load / MICROS);
    }
}
