package io.skewscope.base.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Writes commands that can be pasted into a POSIX shell, whatever their words hold. */
public final class Shell {
    private static final Pattern BARE = Pattern.compile("[\\p{L}\\p{N}_@%+:,./-][\\p{L}\\p{N}_@%+=:,./-]*");

    private Shell() {}

    public static String command(List<String> words) {
        return words.stream().map(Shell::word).collect(joining(" "));
    }

    public static String word(String word) {
        if (BARE.matcher(word).matches()) {
            return word;
        }
        if (word.codePoints().allMatch(Printable::isVisible)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        StringBuilder out = new StringBuilder("$'");
        for (byte unit : word.getBytes(UTF_8)) {
            boolean plain = unit >= ' ' && unit < 0x7f && unit != '\'' && unit != '\\';
            out.append(plain ? Character.toString(unit) : String.format("\\x%02x", unit));
        }
        return out.append('\'').toString();
    }
}
