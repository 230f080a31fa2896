package io.skewscope.input.typed;

import io.skewscope.base.error.Message;
import io.skewscope.input.row.SelectedColumns;
import io.skewscope.input.row.Table;
import io.skewscope.key.KeySchema;
import java.util.Optional;
import java.util.function.LongFunction;

/** A file that stores its columns' names and types. */
public interface TypedTable extends Table {
    TypedColumns<?> typed();

    @Override
    default KeySchema schema() {
        return typed().schema();
    }

    @Override
    default Optional<SelectedColumns> selected() {
        return Optional.of(typed().selected);
    }

    @Override
    default Optional<Message> unread(int column) {
        return typed().unread(column);
    }

    @Override
    default boolean mayHoldCounts(int column) {
        return typed().isNumber(column);
    }

    @Override
    default LongFunction<String> places() {
        return TypedColumns.places(typed().fileName);
    }
}
