package io.skewscope.input.row;

import io.skewscope.key.count.Tally;

/** Receives the records of one reading thread. It may reject a record by throwing a {@code BadRow}. */
public interface RecordSink {
    void accept(KeyedRecord record);

    /** A sink that only counts. */
    record Counting(Tally tally) implements RecordSink {
        @Override
        public void accept(KeyedRecord record) {
            record.addTo(tally);
        }
    }

    /** Returns whether this sink reads values, which some formats must then decode. */
    default boolean readsValues() {
        return false;
    }
}
