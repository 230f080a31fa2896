package io.skewscope.input.request;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.base.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds the column that a user means, by position or by name, ignoring case and outer spaces. Where a number could be
 * either, {@code #2} is the position and {@code "2"}, with its quotes, is the name.
 */
public final class Columns {
    /** The most columns that are judged at once. */
    public static final int MOST = 20_000;

    private final List<String> names;
    private final Map<String, List<Integer>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Columns(List<String> names) {
        this.names = names;
        for (int at = 0; at < names.size(); at++) {
            byName.computeIfAbsent(bare(names.get(at)), any -> new ArrayList<>())
                    .add(at);
        }
    }

    public boolean hasName(String wanted) {
        return byName.containsKey(bare(wanted));
    }

    /** Returns the zero-based index of a column that the user may mean, or -1. */
    public int indexOf(String wanted) {
        List<Integer> named = byName.get(bare(wanted));
        return named != null ? named.get(0) : position(wanted, names.size());
    }

    public static boolean isPosition(String wanted) {
        return wanted.strip().matches("#?[1-9]\\d{0,8}");
    }

    /** Returns the zero-based index, or -1 if {@code wanted} is not a position within that number of columns. */
    public static int position(String wanted, int columns) {
        int position = isPosition(wanted) ? Integer.parseInt(wanted.strip().replace("#", "")) : 0;
        return position <= columns ? position - 1 : -1;
    }

    public static boolean isSameName(String name, String wanted) {
        return bare(name).equalsIgnoreCase(bare(wanted));
    }

    /** Strips outer spaces, including no-break ones, and the quotes that a parser leaves on a field after a space. */
    private static String bare(String name) {
        String bare = name.replace('\u00a0', ' ').strip();
        boolean quoted = bare.length() >= 2 && bare.startsWith("\"") && bare.endsWith("\"");
        return quoted ? bare.substring(1, bare.length() - 1).strip() : bare;
    }

    /** Returns the zero-based index of the wanted column. Any error message starts with {@code place}. */
    public int find(String wanted, String place) {
        List<Integer> loose = byName.getOrDefault(bare(wanted), List.of());
        List<Integer> exact =
                loose.stream().filter(at -> names.get(at).equals(wanted)).toList();
        int position = position(wanted, names.size());
        if (position >= 0 && (loose.isEmpty() || loose.contains(position))) {
            return position;
        }
        if (position >= 0 && !wanted.contains("#")) {
            throw new UserException(
                    "%s: %s is the position of the column %s, and also the name of column %s. Write '#%2$s' for the position, or '\"%2$s\"' for the name.",
                    place, position + 1, Printable.quoted(names.get(position)), loose.get(0) + 1);
        }
        if (loose.size() == 1 || exact.size() == 1) {
            return exact.size() == 1 ? exact.get(0) : loose.get(0);
        }
        if (loose.size() > 1) {
            throw new UserException(
                    place + ": columns " + (loose.get(0) + 1) + " and " + (loose.get(1) + 1) + " are both named "
                            + Printable.quoted(wanted) + ". Name one by its position, as " + (loose.get(0) + 1) + ".");
        }

        throw new UserException(
                "%s: no column %s; found %s. %s",
                place, Printable.quoted(wanted), Printable.list(names), advice(wanted));
    }

    private Message advice(String wanted) {
        if (names.stream().anyMatch(name -> name.indexOf('\ufffd') >= 0)) {
            return Message.of("The header is not valid UTF-8: name its encoding with %s.", Setting.ENCODING);
        }
        return Spelling.nearest(wanted, names)
                .map(name -> Message.of("Did you mean %s?", Shell.word(name.strip())))
                .orElse(
                        names.size() == 1
                                ? Message.of(
                                        "If that is several columns, name their separator with %s.", Setting.DELIMITER)
                                : Message.of(
                                        "Name one of them, or its position (with %s if this row is data).",
                                        Setting.NO_HEADER));
    }

    /** Returns what selects each column: its name, unless that is blank, garbled, a number or another column's too. */
    public List<String> selectors() {
        return IntStream.range(0, names.size())
                .mapToObj(at -> {
                    String name = bare(names.get(at));
                    return name.isEmpty()
                                    || name.indexOf('\ufffd') >= 0
                                    || isPosition(name)
                                    || byName.getOrDefault(name, List.of()).size() > 1
                            ? "#" + (at + 1)
                            : name;
                })
                .toList();
    }
}
