package io.skewscope.sandbox;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows classes by the names of their supertypes, whichever loader those come from. */
public final class Subtypes {
    private Subtypes() {}

    /** Returns, for each class, whether its name or that of a type above it matches. */
    public static ClassValue<Boolean> of(Pattern names) {
        return new ClassValue<>() {
            @Override
            protected Boolean computeValue(Class<?> type) {
                return names.matcher(type.getName()).matches()
                        || Stream.concat(Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                                .anyMatch(this::get);
            }
        };
    }
}
