package io.skewscope.model.load;

import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Lists that create their items on access, so that a million partitions need no more memory than their arrays. */
public final class LazyLists {
    private LazyLists() {}

    public static <T> List<T> list(int size, IntFunction<T> item) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return item.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    /** Returns a view of the items that pass the test, which stores only their indexes. */
    public static <T> List<T> where(List<T> items, Predicate<T> test) {
        int[] places = IntStream.range(0, items.size())
                .filter(at -> test.test(items.get(at)))
                .toArray();
        return list(places.length, at -> items.get(places[at]));
    }
}
