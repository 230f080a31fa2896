package io.skewscope.engine.user;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.partition.Failures;
import io.skewscope.engine.partition.Watchdog;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.RowKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * The format of a user's own key class. A key holds the constructor's arguments, and has the size that the class's
 * {@code write} method produces.
 */
final class ClassKeys implements KeyFormat {
    final String className;
    private final String simpleName;
    private final KeyConstructor constructor;
    private final RowKeys rows;
    private final Watchdog.CallTracker tracker;
    private final DataOutputBuffer written = new DataOutputBuffer();

    ClassKeys(Class<?> keyClass, int columns, Watchdog watchdog) {
        if (!Writable.class.isAssignableFrom(keyClass)) {
            throw new UserException(
                    "The key class %s is not a Writable. Implement WritableComparable, or use a %s.",
                    keyClass.getName(), Setting.KEY_TYPE);
        }
        className = keyClass.getName();
        simpleName = keyClass.getSimpleName();
        constructor = new KeyConstructor(keyClass, columns);
        rows = new RowKeys(constructor.types(), List.of());
        tracker = watchdog.newTracker(simpleName, this);
    }

    @Override
    public List<WritableType> types() {
        return constructor.types();
    }

    @Override
    public boolean takesAsNull(@Nullable Key cell) {
        return false;
    }

    @Override
    public Key fromRawBytes(Key raw) {
        List<Key> values = new ArrayList<>();
        for (Key cell : Cells.unpack(raw)) {
            values.add(types().get(values.size()).parse(requireNonNullElse(cell, Key.EMPTY)));
        }
        return Cells.pack(values);
    }

    @Override
    public List<Key> nullKeys() {
        return List.of();
    }

    @Override
    public List<@Nullable String> columns(Key key) {
        return rows.columns(key);
    }

    @Override
    public String display(Key key) {
        return rows.display(key);
    }

    @Override
    public int serializedSize(Key key) {
        return serialized(key).length();
    }

    synchronized Key serialized(Key key) {
        tracker.enter(key);
        try {
            written.reset();
            ((Writable) constructor.build(key)).write(written);
            return new Key(written.getData(), 0, written.getLength()).copy();
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            throw Failures.thrown(simpleName, label(key), e);
        } finally {
            tracker.leave();
        }
    }

    @Override
    public String typeName() {
        return simpleName;
    }

    @Override
    public String typeLabel() {
        return simpleName;
    }
}
