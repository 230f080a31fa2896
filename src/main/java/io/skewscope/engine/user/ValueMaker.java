package io.skewscope.engine.user;

import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.key.Key;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Converts a record's value to the class that a partitioner declares. If text can't be converted to that class, the
 * value stays empty.
 */
final class ValueMaker {
    private final @Nullable WritableType type;
    private final Text text = new Text();
    private final @Nullable Object empty;

    ValueMaker(@Nullable Class<?> declared) throws ReflectiveOperationException {
        type = typeOf(declared).orElse(null);
        if (type != null) {
            empty = Writables.create(type, type.isNumber() ? type.parse(Key.of("0")) : Key.EMPTY);
        } else if (declared == NullWritable.class) {
            empty = NullWritable.get();
        } else if (declared != null
                && DeclaredTypes.isConcrete(declared)
                && Writable.class.isAssignableFrom(declared)) {
            Constructor<?> constructor = declared.getDeclaredConstructor();
            constructor.setAccessible(true);
            empty = constructor.newInstance();
        } else {
            empty = null;
        }
    }

    static Optional<WritableType> typeOf(@Nullable Class<?> declared) {
        return declared == null || declared.isAssignableFrom(Text.class)
                ? Optional.of(WritableType.TEXT)
                : WritableType.ofClass(declared.getName());
    }

    @Nullable
    Object make(@Nullable Key value) {
        if (value == null || type == null) {
            return empty;
        }
        if (type == WritableType.TEXT) {
            text.set(value.array(), value.offset(), value.length());
            return text;
        }
        try {
            return Writables.create(type, type.parse(value));
        } catch (NumberFormatException e) {
            throw new BadRow(
                    "the value %s is not the %s that the partitioner declares (%s)",
                    Printable.quoted(value.toString()), type.title(), Setting.VALUE);
        }
    }
}
