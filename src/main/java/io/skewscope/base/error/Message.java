package io.skewscope.base.error;

import com.google.errorprone.annotations.FormatMethod;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A message that may name settings, whose flags are filled in when it is shown. User text is only ever an argument, so
 * it can't be mistaken for a setting or a placeholder.
 *
 * @param arguments each a string, a {@link Setting}, an {@link Argument} or another message
 */
public record Message(String template, List<Serializable> arguments) implements Serializable {
    @FormatMethod
    public static Message of(String template, @Nullable Object... arguments) {
        List<Serializable> kept = new ArrayList<>();
        for (Object argument : arguments) {
            kept.add(
                    argument instanceof Setting || argument instanceof Message || argument instanceof Argument
                            ? (Serializable) argument
                            : String.valueOf(argument));
        }
        return new Message(template, kept);
    }

    public static Message plain(String text) {
        return of("%s", text);
    }

    /** Returns the options as they are typed in a shell. */
    public static Message typing(List<Argument> options) {
        return new Message(String.join(" ", Collections.nCopies(options.size(), "%s")), List.copyOf(options));
    }

    public String text(Function<Setting, String> flags) {
        Object[] words = arguments.toArray();
        for (int at = 0; at < words.length; at++) {
            if (words[at] instanceof Setting setting) {
                words[at] = flags.apply(setting);
            } else if (words[at] instanceof Message inner) {
                words[at] = inner.text(flags);
            } else if (words[at] instanceof Argument argument) {
                words[at] = argument.word(flags);
            }
        }
        return String.format(Locale.ROOT, template, words);
    }
}
