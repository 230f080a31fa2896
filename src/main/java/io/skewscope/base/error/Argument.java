package io.skewscope.base.error;

import io.skewscope.base.text.Shell;
import java.io.Serializable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A setting and its value, as passed in a command that a report suggests. The value is null for a switch. */
public record Argument(Setting setting, @Nullable String value) implements Serializable {
    /** Returns one {@code flag=value} word for a shell, so that an empty value or a dash stays with its flag. */
    String word(Function<Setting, String> flags) {
        return Shell.word(flags.apply(setting) + (value == null ? "" : "=" + value));
    }
}
