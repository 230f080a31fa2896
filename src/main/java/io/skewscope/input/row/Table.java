package io.skewscope.input.row;

import io.skewscope.input.request.CountColumn;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SeenTypes;
import io.skewscope.key.Totals;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One open input, read in batches. One thread at a time takes a batch, but many may read their batches at once.
 *
 * <p>A format whose rows are not text fills its batches through {@code TypedColumns}, and must report its stored size with
 * {@link RowMapper#addDataBytes}. That size decides the number of maps, and whether a join's side can be broadcast.
 */
public interface Table extends Closeable {
    /** A run of rows that one thread reads. */
    interface Batch {
        /** Maps the rows, and returns how many lines they span. */
        long read(RowMapper mapper) throws IOException;
    }

    KeySchema schema();

    /** Returns the names of all columns, if the format lists them. */
    default List<String> columns() {
        return List.of();
    }

    /** A selected cell that has one value for the whole table, and that its reader therefore does not fill. */
    record Constant(int cell, @Nullable Key value) {}

    default List<Constant> constants() {
        return List.of();
    }

    /** Returns a column that is not selected but seems to hold counts. */
    default Optional<CountColumn> countColumn() {
        return Optional.empty();
    }

    /** Returns whether a count of 1.200 can mean twelve hundred. In most formats a dot is the decimal mark. */
    default boolean mayGroupDigitsWithDots() {
        return false;
    }

    /** Returns the next batch, or null at the end. The batch may keep its data in the caller's buffer. */
    @Nullable
    Batch next(Chunk buffer) throws IOException;

    /**
     * Returns a function that describes a row's location, given the number of body lines before it. The function
     * outlives the table, so it must not refer to the table.
     */
    LongFunction<String> places();

    /**
     * Returns the totals that the table accounts for in addition to the mappers'. Call this after the last batch is
     * read.
     */
    default Totals finish() {
        return new Totals(0, 0L, true, 0, 0, SeenTypes.ANY);
    }

    default List<InputWarning> warnings() {
        return List.of();
    }

    /**
     * Returns the selected fields that at least one row had, once all rows are read. This applies to formats whose rows
     * may lack a field.
     */
    default List<String> fieldsFound() {
        return List.of();
    }

    /** Returns the number of rows above the header. */
    default int titleRows() {
        return 0;
    }
}
