package io.skewscope.engine;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.TypedNumbers;
import io.skewscope.base.text.Units;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** A job's properties, from wherever they are set, read as numbers and sizes. */
@FunctionalInterface
public interface JobSettings {
    Optional<String> get(String name);

    static JobSettings of(Map<String, String> properties) {
        return name -> Optional.ofNullable(properties.get(name));
    }

    /** Returns these settings, and the others' for what these lack. Both are asked, since asking marks a property as read. */
    default JobSettings over(JobSettings others) {
        return name -> {
            Optional<String> lesser = others.get(name);
            return get(name).or(() -> lesser);
        };
    }

    default Optional<String> first(String... names) {
        return Arrays.stream(names).flatMap(name -> get(name).stream()).findFirst();
    }

    default boolean isTrue(String name) {
        return get(name).map(String::strip).map(Boolean::parseBoolean).orElse(false);
    }

    /** Returns the first value above 0. Hadoop and Hive mean "not set" by -1. */
    default OptionalDouble positive(String... names) {
        return Arrays.stream(names)
                .flatMap(name -> get(name).filter(value -> !value.strip().equals("-1")).stream()
                        .map(value -> TypedNumbers.decimal(value.strip())
                                .orElseThrow(() -> invalid(name, value, "a number"))))
                .mapToDouble(number -> number)
                .filter(number -> number > 0)
                .findFirst();
    }

    /** Reads a size such as 20g, in which a bare number counts so many bytes each. */
    default OptionalDouble bytes(String name, double bareUnit) {
        return get(name).stream()
                .mapToDouble(value ->
                        Units.memory(value, bareUnit).orElseThrow(() -> invalid(name, value, "a size such as 4g")))
                .findFirst();
    }

    private static UserException invalid(String name, String value, String wanted) {
        return new UserException(
                "%s %s: %s is not %s. Correct it.", Setting.PROPERTY, name, Printable.quoted(value), wanted);
    }
}
