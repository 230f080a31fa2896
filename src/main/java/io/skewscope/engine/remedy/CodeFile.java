package io.skewscope.engine.remedy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.text.Printable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file to write.
 *
 * @param text null if the file is binary
 * @param comment what starts a line of comment in it
 */
public record CodeFile(String name, @Nullable String text, Supplier<byte[]> bytes, String comment) {
    public static CodeFile of(String name, String text) {
        return new CodeFile(
                name,
                text,
                () -> text.getBytes(UTF_8),
                name.endsWith(".sql") ? "-- " : name.endsWith(".py") ? "# " : "// ");
    }

    public static CodeFile binary(String name, Supplier<byte[]> bytes) {
        return new CodeFile(name, null, bytes, "");
    }

    public CodeFile commentedBy(String start) {
        return new CodeFile(name, text, bytes, start);
    }

    /** Puts a comment above the text. A backslash is left out of it, since Java and Scala act on one even there. */
    public CodeFile under(String remark) {
        return text == null
                ? this
                : of(name, comment + Printable.escaped(remark).replace('\\', '?') + "\n" + text)
                        .commentedBy(comment);
    }
}
