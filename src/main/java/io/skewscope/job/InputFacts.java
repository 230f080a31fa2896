package io.skewscope.job;

import io.skewscope.engine.remedy.SourceTable;
import io.skewscope.input.row.ReadSummary;

/**
 * What was read.
 *
 * @param table how generated code can name it
 * @param mergedSpellings how many fewer keys there are than spellings, as where 007 and 7 are one int
 */
public record InputFacts(
        String name, SourceTable table, ReadSummary summary, long distinctKeys, long mergedSpellings, Origin origin) {
    /** Map tasks with no reducers after them emit no keys to count. */
    public boolean hasKeys() {
        return !(origin instanceof Origin.Maps maps) || maps.run().reducers() > 0;
    }

    /** Whether the input is known to lack some of the keys. */
    public boolean isPartial() {
        return summary.isPartial();
    }
}
