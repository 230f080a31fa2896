package io.skewscope.input.row;

import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Printable;
import io.skewscope.key.Key;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the keys that a regular expression matches in one cell. */
final class KeyMatches {
    private final Matcher matcher;
    private Key cell = Key.EMPTY;

    KeyMatches(Pattern pattern) {
        matcher = pattern.matcher("");
    }

    /** Returns the key of the first match in the text, or null if there is none. */
    @Nullable
    Key first(Key text) {
        cell = text;
        matcher.reset(new Metered(text.text()));
        return find() ? key() : null;
    }

    /** Returns the next key, or null. It skips empty matches, such as {@code (.*)} has at the end of each line. */
    @Nullable
    Key next() {
        while (find()) {
            Key key = matcher.end() > matcher.start() ? key() : null;
            if (key != null) {
                return key;
            }
        }
        return null;
    }

    /** Returns the key of the first match that is not empty, or null. */
    @Nullable
    Key firstOfMany(Key text) {
        Key key = first(text);
        return key != null && matcher.end() > matcher.start() ? key : next();
    }

    private boolean find() {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw new BadRow(
                    "%s recurses too deeply on %s; use a class such as [ab]* for (a|b)*",
                    Setting.KEY_PATTERN, Printable.quoted(cell.toString()));
        }
    }

    private @Nullable Key key() {
        for (int group = 1; group <= matcher.groupCount(); group++) {
            if (matcher.start(group) >= 0) {
                return decoded(matcher.group(group));
            }
        }
        return matcher.groupCount() == 0 ? decoded(matcher.group()) : null;
    }

    /**
     * Converts a match to a key. Invalid UTF-8 is rejected: it all decodes to one character, so different keys would
     * merge.
     */
    private Key decoded(String match) {
        if (match.indexOf('\ufffd') >= 0 && !cell.isUtf8()) {
            throw new BadRow(
                    "the key in %s is not valid UTF-8 (name its encoding with %s)",
                    Printable.quoted(cell.toString(), 60), Setting.ENCODING);
        }
        return Key.of(match);
    }

    /**
     * Stops a pattern that backtracks without end. It counts character reads instead of time, so the same line fails on
     * any machine.
     */
    private static final class Metered implements CharSequence {
        private static final long MOST_LOOKS = 1_000_000_000;

        private final String text;
        private long looks;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++looks > MOST_LOOKS) {
                throw new BadRow(
                        "%s does not end on %s, after 10^9 steps; anchor it, or bound its repeats as in \\w{1,64}",
                        Setting.KEY_PATTERN, Printable.quoted(text));
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
