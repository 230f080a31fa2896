package io.skewscope.job;

import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.input.row.ReadSummary;

/**
 * Describes the input that was read for one side of a stage.
 *
 * @param table the names by which generated code can refer to the input
 * @param mergedSpellings how many fewer keys there are than spellings, as when 007 and 7 are the same int
 */
public record InputFacts(
        String name, SourceTable table, ReadSummary summary, long distinctKeys, long mergedSpellings, Origin origin) {
    /** Returns false for a map-only job, and for tasks of which only the rows were counted. */
    public boolean hasKeys() {
        return origin instanceof Origin.Maps maps
                ? maps.run().reducers() > 0
                : !(origin instanceof Origin.Query query && query.multiplier() != null);
    }

    /** Whether the input is known to lack some of the keys. */
    public boolean isPartial() {
        return summary.isPartial();
    }
}
