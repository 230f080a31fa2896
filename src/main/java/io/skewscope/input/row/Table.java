package io.skewscope.input.row;

import io.skewscope.input.request.CountColumn;
import io.skewscope.key.KeySchema;
import io.skewscope.key.SeenTypes;
import io.skewscope.key.Totals;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One open input, handed out in batches. One thread at a time takes a batch; any number read theirs at once. */
public interface Table extends Closeable {
    /** Some rows. */
    interface Batch {
        /** Maps them, and returns how many lines they took. */
        long read(RowMapper mapper) throws IOException;
    }

    KeySchema schema();

    /** The names of all its columns, where it lists them. */
    default List<String> columns() {
        return List.of();
    }

    /** A column that is not selected, and seems to hold counts. */
    default Optional<CountColumn> countColumn() {
        return Optional.empty();
    }

    /** Whether a count of 1.200 can be twelve hundred. In most formats a dot is the decimal mark. */
    default boolean mayGroupDigitsWithDots() {
        return false;
    }

    /** The next batch, or null at the end. It may live in the caller's buffer. */
    @Nullable
    Batch next(Chunk buffer) throws IOException;

    /** Names a place, from the number of lines in the body before it. It outlives the table, so it holds none of it. */
    LongFunction<String> places();

    /** Called after the last batch is read: the rows that this input itself accounts for. */
    default Totals finish() {
        return new Totals(0, 0L, true, 0, 0, SeenTypes.ANY);
    }

    default List<InputWarning> warnings() {
        return List.of();
    }

    /** Of a format whose rows may each lack a field: the selected fields that some row had, once all are read. */
    default List<String> fieldsFound() {
        return List.of();
    }

    /** Rows above the header. */
    default int titleRows() {
        return 0;
    }
}
