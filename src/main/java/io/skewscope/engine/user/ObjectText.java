package io.skewscope.engine.user;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Modifier;
import java.util.Objects;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** Shows a user's key, even if its class has no {@code toString}, whose default text would differ in each run. */
public final class ObjectText {
    private static final int DEEPEST = 3;

    private ObjectText() {}

    /** Returns the object's own text, or else its fields, as in {@code (user=guest, day=3)}. */
    public static String of(@Nullable Object object) {
        return of(object, DEEPEST);
    }

    private static String of(@Nullable Object object, int depth) {
        if (object != null && object.getClass().isArray()) {
            return ArrayUtils.toString(object);
        }
        String text = Objects.toString(object == null ? null : object.toString());
        if (object == null || !text.startsWith(object.getClass().getName() + "@")) {
            return text;
        }
        return FieldUtils.getAllFieldsList(object.getClass()).stream()
                .filter(field -> depth > 0
                        && !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers())
                        && !field.isSynthetic()
                        && field.trySetAccessible())
                .map(field -> field.getName() + "=" + of(Failable.get(() -> field.get(object)), depth - 1))
                .collect(joining(", ", "(", ")"));
    }
}
