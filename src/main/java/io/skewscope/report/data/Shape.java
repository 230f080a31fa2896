package io.skewscope.report.data;

import io.skewscope.model.load.LazyLists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fields of a JSON object that describes a {@code T}. Reports are written from these, and so is their schema. */
final class Shape<T> {
    /**
     * One field, whose value may be null.
     *
     * @param type {@code String}, {@code Long}, {@code Double}, {@code Boolean}, an enum's class, or the shape of an object
     * @param isPresent null if the object always has the field
     */
    record Field<T>(
            String name,
            Object type,
            boolean isList,
            Function<T, @Nullable Object> value,
            @Nullable Predicate<T> isPresent) {}

    /** An item of a list, for fields that also need the list's owner. */
    record Item<O, T>(O owner, T item) {}

    final List<Field<T>> fields = new ArrayList<>();

    private Shape<T> add(String name, Object type, boolean isList, Function<T, ? extends @Nullable Object> value) {
        fields.add(new Field<>(name, type, isList, value::apply, null));
        return this;
    }

    Shape<T> text(String name, Function<T, @Nullable String> value) {
        return add(name, String.class, false, value);
    }

    Shape<T> whole(String name, Function<T, @Nullable Number> value) {
        return add(name, Long.class, false, value);
    }

    Shape<T> number(String name, Function<T, @Nullable Double> value) {
        return add(name, Double.class, false, value);
    }

    Shape<T> flag(String name, Function<T, @Nullable Boolean> value) {
        return add(name, Boolean.class, false, value);
    }

    <E extends Enum<E>> Shape<T> label(String name, Class<E> type, Function<T, @Nullable E> value) {
        return add(name, type, false, value);
    }

    Shape<T> list(String name, Class<?> itemType, Function<T, @Nullable List<?>> items) {
        return add(name, itemType, true, items);
    }

    <U> Shape<T> object(String name, Function<T, @Nullable U> value, Shape<U> shape) {
        return add(name, shape, false, value);
    }

    <U> Shape<T> objects(String name, Function<T, @Nullable List<U>> items, Shape<U> shape) {
        return add(name, shape, true, items);
    }

    /** Adds a list of objects whose fields also need this object. */
    <U> Shape<T> items(String name, Function<T, List<U>> items, Shape<Item<T, U>> shape) {
        return objects(
                name,
                owner -> {
                    List<U> all = items.apply(owner);
                    return LazyLists.list(all.size(), at -> new Item<>(owner, all.get(at)));
                },
                shape);
    }

    /** Adds the fields of a part to this object. They are null if the part is. */
    <U> Shape<T> with(Function<T, @Nullable U> part, Shape<U> shape) {
        return onlyIf(null, part, shape);
    }

    /** Adds the fields of a part to those objects that pass the test. */
    <U> Shape<T> onlyIf(@Nullable Predicate<T> test, Function<T, @Nullable U> part, Shape<U> shape) {
        for (Field<U> field : shape.fields) {
            fields.add(new Field<>(
                    field.name,
                    field.type,
                    field.isList,
                    whole -> {
                        U known = part.apply(whole);
                        return known == null ? null : field.value.apply(known);
                    },
                    test));
        }
        return this;
    }
}
