package io.skewscope.input.paste;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Selection;
import io.skewscope.input.row.RowMapper;
import io.skewscope.input.text.Chunker;
import io.skewscope.input.text.LineTable;
import io.skewscope.key.Key;
import io.skewscope.key.KeySchema;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the output of {@code uniq -c}: a left-padded count, one space, and the key. */
public final class UniqTable extends LineTable {
    private static final List<String> NAMES = List.of("count", "key");
    private static final Pattern LINE = Pattern.compile("(?s)(?=[ \\d]{4}) *\\d+( .*)?");
    private static final int LINES_SAMPLED = 50;

    private final int[] fields;

    public UniqTable(Content content, Selection selection) {
        super(content, Chunker.MAX_RECORD_BYTES, 1);
        if (selection.count() == null || selection.keys().isEmpty()) {
            throw new UserException(
                    "%s: this is what `uniq -c` prints. Pass %s 1 %s 2.", name(), Setting.COUNT, Setting.KEY);
        }
        fields = selection.columns().stream()
                .mapToInt(column -> new Columns(NAMES).find(column, name()))
                .toArray();
    }

    /**
     * Returns whether the text looks like {@code uniq -c} output. Such lines could also be a single column or a CSV's
     * first field, so the selection must ask for more than those readings could give.
     */
    public static boolean starts(String head, Selection selection) {
        List<String> lines = head.lines()
                .limit(LINES_SAMPLED)
                .filter(line -> !line.isBlank())
                .toList();
        List<String> body = lines.subList(
                !lines.isEmpty() && lines.get(0).contains("uniq") ? 1 : 0,
                Math.max(Math.min(2, lines.size()), lines.size() - 1));
        boolean counts = selection.count() != null && List.of("1", "count").contains(selection.count());
        boolean oneColumn = body.stream().noneMatch(line -> StringUtils.containsAny(line, ",;|\t\1"));
        return !body.isEmpty()
                && body.stream().allMatch(LINE.asMatchPredicate())
                && (counts
                        ? oneColumn || body.stream().noneMatch(line -> line.matches("(?s) *\\d+ *[,;|\t].*"))
                        : oneColumn && !selection.keys().equals(List.of("1")) && areCounts(body));
    }

    /** Returns whether the numbers are padded to one width, and what follows them is not several aligned columns. */
    private static boolean areCounts(List<String> lines) {
        return lines.stream().anyMatch(line -> line.startsWith(" "))
                && !lines.stream().allMatch(line -> line.matches(" *\\d+ .*\\S +[-\\d.]+ *|.*\\d  .*"));
    }

    @Override
    public KeySchema schema() {
        return KeySchema.ofText(List.of("key"));
    }

    @Override
    protected void parseLine(Key text, long line, RowMapper mapper) {
        int start = 0;
        while (text.at(start) == ' ') {
            start++;
        }
        int end = start;
        while (end < text.length() && text.at(end) != ' ') {
            end++;
        }
        if (line == 0 && !Character.isDigit(text.at(start)) && text.text().contains("uniq")) {
            mapper.empty();
            return;
        }
        for (int cell = 0; cell < fields.length; cell++) {
            mapper.row.set(
                    cell,
                    fields[cell] == 0
                            ? text.slice(start, end)
                            : text.slice(Math.min(end + 1, text.length()), text.length()));
        }
        mapper.row.set(mapper.row.whole, text);
        mapper.map(line);
    }
}
