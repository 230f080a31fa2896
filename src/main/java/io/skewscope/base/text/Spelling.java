package io.skewscope.base.text;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
    private Spelling() {}

    public static Optional<String> nearest(String typed, List<String> names) {
        return names.stream()
                .filter(name -> Math.abs(name.length() - typed.length()) <= 3)
                .min(Comparator.comparingInt(name -> edits(name, typed)))
                .filter(name -> edits(name, typed) <= Math.max(2, typed.length() / 3))
                .or(() -> names.stream()
                        .filter(name -> typed.length() > 3 && name.regionMatches(true, 0, typed, 0, typed.length()))
                        .findFirst());
    }

    /** Returns the Levenshtein distance, ignoring case. */
    private static int edits(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int row = 0; row < from.length(); row++) {
            int diagonal = costs[0]++;
            for (int column = 1; column <= to.length(); column++) {
                int replace = diagonal + (from.regionMatches(true, row, to, column - 1, 1) ? 0 : 1);
                diagonal = costs[column];
                costs[column] = Math.min(replace, 1 + Math.min(costs[column], costs[column - 1]));
            }
        }
        return costs[to.length()];
    }
}
