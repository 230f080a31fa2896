package io.skewscope.job.query.spark;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls methods that take or return a {@code Seq} by reflection, since {@code Seq} is a different class in the Scala
 * versions of Spark 3.5 and Spark 4.
 */
final class Scala {
    private Scala() {}

    static Object call(Object target, String name, Object... arguments) {
        try {
            return fitting(target, name, arguments).invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(requireNonNullElse(e.getCause(), e));
        }
    }

    private static java.lang.reflect.Method fitting(Object target, String name, Object... arguments)
            throws NoSuchMethodException {
        return Arrays.stream(target.getClass().getMethods())
                .filter(candidate -> candidate.getName().equals(name)
                        && candidate.getParameterCount() == arguments.length
                        && IntStream.range(0, arguments.length)
                                .allMatch(at -> candidate.getParameterTypes()[at].isInstance(arguments[at])
                                        || candidate.getParameterTypes()[at] == int.class))
                .findFirst()
                .orElseThrow(NoSuchMethodException::new);
    }

    /** Calls the named method, and returns the items of its result that have the given type. */
    static <T> List<T> list(Object target, String name, Class<T> type) {
        List<T> items = new ArrayList<>();
        for (scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) call(target, name)).iterator();
                each.hasNext(); ) {
            Object item = each.next();
            if (type.isInstance(item)) {
                items.add(type.cast(item));
            }
        }
        return items;
    }

    static <T> List<T> children(T node, Class<T> type) {
        return list(node, "children", type);
    }

    /** Returns the node and all its descendants, parents first. */
    static <T> Stream<T> tree(T node, Class<T> type) {
        return Stream.concat(Stream.of(node), children(node, type).stream().flatMap(child -> tree(child, type)));
    }

    static Object seq(List<?> items) {
        Object seq = scala.collection.immutable.Nil$.MODULE$;
        for (int at = items.size() - 1; at >= 0; at--) {
            seq = call(seq, "$colon$colon", items.get(at));
        }
        return seq;
    }

    /** Calls the class's constructor of so many parameters. */
    static <T> T create(Class<T> type, Object... arguments) {
        try {
            return type.cast(Arrays.stream(type.getConstructors())
                    .filter(constructor -> constructor.getParameterCount() == arguments.length)
                    .findFirst()
                    .orElseThrow(NoSuchMethodException::new)
                    .newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(requireNonNullElse(e.getCause(), e));
        }
    }
}
