package io.skewscope.input.row;

import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.count.KeyCounter;
import io.skewscope.key.count.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives the records of one reading thread. It may reject a record by throwing a {@code BadRow}. */
public interface RecordSink {
    void accept(KeyedRecord record);

    /** A sink that only counts, and so can take whole batches. It counts the key, or else each key column by itself. */
    final class Counting implements RecordSink {
        final List<KeyCounter> counters;

        /** Rows that come singly may have keys that a batch would refuse, so they have tallies of their own. */
        private Tally[] ofSingleRows = {};

        public Counting(KeyCounter counter) {
            this(List.of(counter));
        }

        /** Takes one counter for the whole key, or one for each of its columns. */
        public Counting(List<KeyCounter> counters) {
            this.counters = counters;
        }

        @Override
        public void accept(KeyedRecord record) {
            if (ofSingleRows.length == 0) {
                ofSingleRows = counters.stream().map(KeyCounter::newTally).toArray(Tally[]::new);
            }
            if (ofSingleRows.length == 1) {
                record.addTo(ofSingleRows[0]);
                return;
            }
            List<@Nullable Key> cells = Cells.unpack(record.spelledKey());
            for (int cell = 0; cell < ofSingleRows.length; cell++) {
                ofSingleRows[cell].add(Cells.pack(cells.subList(cell, cell + 1)), record.records, record.valueBytes);
            }
        }
    }

    /** Returns whether this sink reads values, which some formats must then decode. */
    default boolean readsValues() {
        return false;
    }
}
