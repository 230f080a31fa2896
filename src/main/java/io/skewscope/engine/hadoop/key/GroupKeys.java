package io.skewscope.engine.hadoop.key;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.base.text.Labels;
import io.skewscope.key.Group;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The format of keys that only the job's own classes can order, held as {@link Group}s. The keys in a group differ in
 * size, so their bytes are counted with the values'.
 */
public record GroupKeys(String className, boolean groupsKeys) implements KeyFormat {
    @Override
    public List<? extends KeyType> types() {
        return List.of(WritableType.BYTES);
    }

    @Override
    public boolean takesAsNull(@Nullable Key cell) {
        return false;
    }

    @Override
    public boolean canBeSpelled() {
        return false;
    }

    @Override
    public Key fromRawBytes(Key raw) {
        return raw;
    }

    @Override
    public List<Key> nullKeys() {
        return List.of();
    }

    @Override
    public List<@Nullable String> columns(Key key) {
        return Collections.singletonList(display(key));
    }

    @Override
    public String display(Key key) {
        return Group.text(key);
    }

    @Override
    public int serializedSize(Key key) {
        return 0;
    }

    @Override
    public String typeName() {
        return ClassPaths.simpleName(className);
    }

    @Override
    public String typeLabel() {
        return WritableType.ofClass(className).map(Labels::of).orElse(typeName());
    }
}
