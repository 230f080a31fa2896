package io.skewscope.base.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lists the lines in which a text and a lightly edited copy of it differ. */
public final class LineDiff {
    private LineDiff() {}

    /** Returns each line that is gone after "- ", and each that is new after "+ ", in the text's order. */
    public static List<String> of(String before, String after) {
        Deque<String> old = new ArrayDeque<>(before.lines().toList());
        Deque<String> changed = new ArrayDeque<>(after.lines().toList());
        Map<String, Long> leftInChanged =
                changed.stream().collect(Collectors.groupingBy(line -> line, HashMap::new, Collectors.counting()));
        List<String> diff = new ArrayList<>();
        while (!old.isEmpty() || !changed.isEmpty()) {
            if (!old.isEmpty() && leftInChanged.getOrDefault(old.element(), 0L) == 0) {
                diff.add("- " + old.remove());
                continue;
            }
            String line = changed.remove();
            leftInChanged.merge(line, -1L, Long::sum);
            if (line.equals(old.peek())) {
                old.remove();
            } else {
                diff.add("+ " + line);
            }
        }
        return diff;
    }
}
