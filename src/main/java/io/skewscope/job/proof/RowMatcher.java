package io.skewscope.job.proof;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares two results as multisets, up to the rounding of doubles. It is given each distinct row in sorted order, and
 * cancels a row that one result has too often against a row like it that the other has too often.
 */
public final class RowMatcher {
    /** Rows that are alike sort close together, so a row that has waited for so many others has no match. */
    private static final int MOST_WAITING = 256;

    private final List<Miscount> waiting = new ArrayList<>();
    private @Nullable Miscount first;

    /** Compares two results that fit in memory. */
    public static boolean areSame(List<String> own, List<String> others) {
        Map<String, long[]> counts = new TreeMap<>();
        own.forEach(row -> counts.computeIfAbsent(row, any -> new long[2])[0]++);
        others.forEach(row -> counts.computeIfAbsent(row, any -> new long[2])[1]++);
        RowMatcher matcher = new RowMatcher();
        counts.forEach((row, both) -> matcher.add(row, both[0], both[1]));
        return matcher.firstDifference().isEmpty();
    }

    public void add(String row, long own, long others) {
        if (own == others) {
            return;
        }
        if (!waiting.isEmpty() && !RowText.withoutDoubles(waiting.get(0).row()).equals(RowText.withoutDoubles(row))) {
            giveUp(waiting);
        }
        Miscount left = new Miscount(row, own, others);
        for (int at = waiting.size() - 1; at >= 0 && left.own() != left.others(); at--) {
            Miscount earlier = waiting.get(at);
            if (earlier.isLost() != left.isLost() && RowText.areAlike(earlier.row(), row)) {
                left = new Miscount(row, left.own() + earlier.own(), left.others() + earlier.others());
                waiting.remove(at);
            }
        }
        if (left.own() != left.others()) {
            waiting.add(left);
        }
        giveUp(waiting.subList(0, Math.max(0, waiting.size() - MOST_WAITING)));
    }

    /** A row that is lost says more than one that is new, so the first of those is kept. */
    private void giveUp(List<Miscount> unmatched) {
        for (Miscount row : unmatched) {
            first = first == null || (row.isLost() && !first.isLost()) ? row : first;
        }
        unmatched.clear();
    }

    public Optional<Miscount> firstDifference() {
        giveUp(waiting);
        return Optional.ofNullable(first);
    }
}
