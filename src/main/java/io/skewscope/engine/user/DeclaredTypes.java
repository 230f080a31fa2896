package io.skewscope.engine.user;

import io.skewscope.base.error.UserException;
import io.skewscope.engine.partition.Failures;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.TypeUtils;
import org.jspecify.annotations.Nullable;

/** The key and value classes that a partitioner declares. Each is null if the partitioner accepts any class. */
record DeclaredTypes(@Nullable Class<?> key, @Nullable Class<?> value) {
    static DeclaredTypes by(Class<?> partitioner) {
        Class<?> api = Stream.<Class<?>>of(
                        org.apache.hadoop.mapreduce.Partitioner.class, org.apache.hadoop.mapred.Partitioner.class)
                .filter(known -> known.isAssignableFrom(partitioner))
                .findFirst()
                .orElseThrow(() -> new UserException(partitioner.getName() + " is not a partitioner. It must extend"
                        + " org.apache.hadoop.mapreduce.Partitioner or implement"
                        + " org.apache.hadoop.mapred.Partitioner."));
        boolean buildable = Arrays.stream(partitioner.getDeclaredConstructors())
                .anyMatch(constructor -> constructor.getParameterCount() == 0);
        if (!buildable || Modifier.isAbstract(partitioner.getModifiers())) {
            throw new UserException(
                    "Hadoop can't build " + partitioner.getName() + ". It must not be abstract, needs a constructor"
                            + " without arguments and, if it is nested, must be static.");
        }
        try {
            Map<TypeVariable<?>, Type> arguments = TypeUtils.getTypeArguments(partitioner, api);
            return new DeclaredTypes(
                    resolve(api.getTypeParameters()[0], arguments), resolve(api.getTypeParameters()[1], arguments));
        } catch (TypeNotPresentException | LinkageError e) {
            throw Failures.missing(partitioner.getName(), e);
        }
    }

    private static @Nullable Class<?> resolve(Type parameter, Map<TypeVariable<?>, Type> arguments) {
        Type type = parameter;
        while (type instanceof TypeVariable<?> variable) {
            type = arguments.getOrDefault(variable, variable.getBounds()[0]);
        }
        Class<?> raw = TypeUtils.getRawType(type, null);
        return raw == Object.class ? null : raw;
    }

    static boolean isConcrete(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers());
    }
}
