package io.skewscope.spark.plan;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls methods that take or return a {@code Seq}, which is a different class in Scala 2.12 and 2.13. */
public final class Scala {
    /** Each class's methods by name, since listing the hundreds of a plan node is slow. */
    private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<Map<String, List<Method>>>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            return Arrays.stream(type.getMethods()).collect(Collectors.groupingBy(Method::getName));
        }
    };

    private Scala() {}

    public static Object call(Object target, String name, Object... arguments) {
        Method method = METHODS.get(target.getClass()).getOrDefault(name, Collections.emptyList()).stream()
                .filter(candidate -> candidate.getParameterCount() == arguments.length
                        && IntStream.range(0, arguments.length)
                                .allMatch(at -> candidate.getParameterTypes()[at].isInstance(arguments[at])
                                        || candidate.getParameterTypes()[at] == int.class))
                .findFirst()
                .orElseThrow(() -> new UnsupportedOperationException("this Spark has no method " + name));
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /** Calls the named method, and returns the items of its result that have the given type. */
    public static <T> List<T> list(Object target, String name, Class<T> type) {
        List<T> items = new ArrayList<>();
        scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) call(target, name)).iterator();
        while (each.hasNext()) {
            Object item = each.next();
            if (type.isInstance(item)) {
                items.add(type.cast(item));
            }
        }
        return items;
    }

    public static <T> List<T> children(T node, Class<T> type) {
        return list(node, "children", type);
    }

    /** Returns the node and all its descendants, parents first. */
    public static <T> Stream<T> tree(T node, Class<T> type) {
        return Stream.concat(Stream.of(node), children(node, type).stream().flatMap(child -> tree(child, type)));
    }

    /** Calls the class's constructor of so many parameters. */
    public static <T> T create(Class<T> type, Object... arguments) {
        try {
            return type.cast(Arrays.stream(type.getConstructors())
                    .filter(constructor -> constructor.getParameterCount() == arguments.length)
                    .findFirst()
                    .orElseThrow(NoSuchMethodException::new)
                    .newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private static IllegalStateException failure(ReflectiveOperationException thrown) {
        return new IllegalStateException(thrown.getCause() == null ? thrown : thrown.getCause());
    }

    @SuppressWarnings("unchecked") // The list holds only the given items.
    public static <T> scala.collection.immutable.Seq<T> seq(List<T> items) {
        scala.collection.immutable.List<T> seq =
                (scala.collection.immutable.List<T>) (Object) scala.collection.immutable.Nil$.MODULE$;
        for (int at = items.size() - 1; at >= 0; at--) {
            seq = new scala.collection.immutable.$colon$colon<>(items.get(at), seq);
        }
        return (scala.collection.immutable.Seq<T>) (Object) seq;
    }

    /** Throws unless the class, or one above it, has a body for the method. */
    public static void requireImplemented(Class<?> concrete, Method wanted) {
        for (Class<?> type = concrete; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(wanted.getName())
                        && method.getReturnType() == wanted.getReturnType()
                        && Arrays.equals(method.getParameterTypes(), wanted.getParameterTypes())
                        && !Modifier.isAbstract(method.getModifiers())) {
                    return;
                }
            }
        }
        throw new UnsupportedOperationException("this Spark needs " + wanted);
    }
}
