package io.skewscope.model.time;

import io.skewscope.base.text.Figures;
import io.skewscope.model.load.GroupCost;
import io.skewscope.model.load.KeyCost;
import io.skewscope.model.load.LoadUnit;

/** The load that one reducer handles in a second. */
public record Rate(KeyCost keyCost, double perSecond) {
    public static final Rate DEFAULT_RECORDS = new Rate(LoadUnit.RECORDS, 1_000_000 / 60.0);
    public static final Rate DEFAULT_BYTES = new Rate(LoadUnit.BYTES, 20_000_000);

    public static Rate of(GroupCost timed) {
        return new Rate(timed, LoadUnit.MICROS);
    }

    public LoadUnit unit() {
        return keyCost.unit();
    }

    public String describe() {
        return unit() == LoadUnit.RECORDS
                ? Figures.count(60 * perSecond) + " records/min"
                : Figures.size(perSecond) + "/s";
    }
}
