package io.skewscope.history.table;

import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.history.read.DumpReader;
import io.skewscope.history.read.RunBuilder;
import io.skewscope.history.read.RunCatalog;
import io.skewscope.history.run.DumpForm;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads partition sizes as Python or Scala prints them: {@code [120, 131, 40250]}, {@code Array(120, 131)}, or pairs of a
 * partition and its size, such as {@code [(0, 120), (1, 131)]}.
 */
public final class SizeListReader implements DumpReader {
    /** Matches a line that was typed at a prompt, a comment or a code fence. */
    private static final Pattern TYPED = Pattern.compile("(?m)^[ \\t]*(>>>|scala>|In ?\\[|#|```).*");

    private static final Pattern ROW = Pattern.compile("Row\\(([\\w()]+)=(\\d+), ([\\w()]+)=(\\d+)\\)");

    /** Matches a label, such as {@code Out[3]:} or {@code res0: Array[Int] =}, and the list up to its first number. */
    private static final Pattern START = Pattern.compile(
            "\\s*(?:[A-Za-z][\\w \\[\\](),:]{0,80}[:=]\\s*)?(?:[A-Za-z]+\\(\\[?|\\[)\\s*(?=[(\\[]?\\d)");

    private static final Pattern BODY = Pattern.compile("(?:[\\d\\s,L()\\[\\]]++|\\.\\.\\.)*+");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern PAIR = Pattern.compile("[(\\[](\\d+),\\s*(\\d+)L?[)\\]]");
    private static final int MOST_CHARS = 64 << 20;

    @Override
    public boolean read(String head, Content content, RunCatalog catalog) throws IOException {
        if (!START.matcher(bare(head)).lookingAt()) {
            return false;
        }
        String text = bare(content.head(MOST_CHARS));
        Matcher start = START.matcher(text);
        String body = start.lookingAt() ? text.substring(start.end()) : text;
        if (!BODY.matcher(body).matches()) {
            return false;
        }
        String name = content.source().name();
        RunBuilder run = new RunBuilder(DumpForm.TABLE, name);
        // NumPy and Scala's shell leave out part of a long list, after which the positions are unknown.
        String whole = StringUtils.substringBefore(body, "...");
        TableRows rows = new TableRows(run);
        if (!whole.equals(body) || !body.matches("(?s).*[)\\]]\\s*")) {
            rows.cutShort("the list is cut");
        }
        List<MatchResult> pairs = PAIR.matcher(whole).results().toList();
        List<String> numbers = NUMBER.matcher(run.cut ? whole.replaceFirst("\\d+$", "") : whole)
                .results()
                .map(MatchResult::group)
                .toList();
        boolean isFlat = Character.isDigit(body.charAt(0));
        if (isFlat && !StringUtils.containsAny(body, "([")) {
            IntStream.range(0, numbers.size())
                    .forEach(at -> rows.add(
                            List.of("spark_partition_id", "records"),
                            List.of(Integer.toString(at), numbers.get(at)),
                            name + ", item " + (at + 1)));
        } else if (!isFlat && !pairs.isEmpty() && (run.cut || 2 * pairs.size() == numbers.size())) {
            pairs.forEach(pair ->
                    rows.add(List.of("spark_partition_id", "count"), List.of(pair.group(1), pair.group(2)), name));
        } else {
            throw new UserException(
                    name
                            + ": this is several lists. Keep one, with each partition's size or with pairs of a partition and its size.");
        }
        rows.finish(catalog);
        return true;
    }

    /** Drops what was typed, and turns PySpark's rows of a partition and its count into pairs. */
    private static String bare(String text) {
        return ROW.matcher(TYPED.matcher(text).replaceAll(""))
                .replaceAll(row -> TableColumn.isHeader(List.of(row.group(1), row.group(3))) ? "($2, $4)" : "$0");
    }

    @Override
    public boolean mayTakeData() {
        return true;
    }
}
