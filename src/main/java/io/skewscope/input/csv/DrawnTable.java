package io.skewscope.input.csv;

import io.skewscope.base.text.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * The shape of a table that a console drew: Spark's {@code show()}, Beeline, mysql, psql, DuckDB or Markdown.
 *
 * @param margin the prefix of every line, if the table was indented or commented out
 * @param header the header line as it was drawn
 * @param headerLine the header's zero-based index among all lines
 */
public record DrawnTable(Style style, String margin, String header, int headerLine) {
    private static final int LINES_SEARCHED = 200;
    private static final Pattern RULE = Pattern.compile("\\s*(?=.*[-─=])[-+|:=─┌┬┐├┼┤└┴┘ ]{3,}");
    private static final Pattern TOP = Pattern.compile("([\\s#/>*]*)(\\+-[-+]*\\+|┌[─┬]+┐)\\s*");

    public enum Style {
        /** The table has a horizontal rule above the header and below the rows, and a bar at both ends of each row. */
        FRAMED,
        /** The table has a horizontal rule only below the header. */
        RULED,
        /** Two or more spaces separate the cells, as happens when tabs are lost. */
        SPACED
    }

    /** Finds a framed or ruled table whose header passes the test. */
    public static Optional<DrawnTable> in(String head, Predicate<List<String>> isHeader) {
        if (!Strings.CS.containsAny(head, "-+", "|-", "| -", "|:-", "| :-", "─")) {
            return Optional.empty();
        }
        List<String> lines = lines(head);
        for (int at = 0; at + 1 < lines.size(); at++) {
            Matcher top = TOP.matcher(lines.get(at));
            String below = lines.get(at + 1);
            DrawnTable box = top.matches()
                            && below.startsWith(top.group(1))
                            && isBar(below, top.group(1).length())
                    ? new DrawnTable(Style.FRAMED, top.group(1), below, at + 1)
                    : lines.get(at).contains("|")
                                    && isRule(below)
                                    && !isRule(lines.get(at))
                                    && (below.contains("|") || below.strip().matches("-+(\\+-+)+"))
                            ? new DrawnTable(Style.RULED, "", lines.get(at), at)
                            : null;
            if (box != null && isHeader.test(box.names())) {
                return Optional.of(box);
            }
        }
        return Optional.empty();
    }

    static Optional<DrawnTable> spaced(String head, Predicate<List<String>> isHeader) {
        List<String> lines = lines(head);
        return IntStream.range(0, lines.size())
                .mapToObj(at -> new DrawnTable(Style.SPACED, "", lines.get(at), at))
                .filter(box -> isHeader.test(box.names()))
                .findFirst();
    }

    private static List<String> lines(String head) {
        return head.lines()
                .limit(LINES_SEARCHED)
                .map(line -> line.replace('\u00a0', ' '))
                .toList();
    }

    public List<String> names() {
        return split(header.substring(margin.length()));
    }

    static boolean isRule(String line) {
        return RULE.matcher(line).matches();
    }

    static boolean isBar(String line, int at) {
        return line.startsWith("|", at) || line.startsWith("│", at);
    }

    /**
     * Splits a line into cells. A cell may contain a bar itself, so a line with too many is split only at the header's
     * bar positions, if it has bars there.
     */
    List<String> cells(String line) {
        List<String> cells = split(line);
        if (style == Style.SPACED || cells.size() <= names().size()) {
            return cells;
        }
        String drawn = header.substring(margin.length());
        Set<Integer> columns = IntStream.range(0, drawn.length())
                .filter(at -> isBar(drawn, at))
                .mapToObj(at -> Printable.width(drawn.substring(0, at)))
                .collect(Collectors.toSet());
        StringBuilder masked = new StringBuilder();
        int column = 0;
        for (int letter : line.codePoints().toArray()) {
            masked.appendCodePoint(letter == '|' && !columns.contains(column) ? '\0' : letter);
            column += Printable.width(Character.toString(letter));
        }
        List<String> byPlace = split(masked.toString()).stream()
                .map(cell -> cell.replace('\0', '|'))
                .toList();
        return byPlace.size() == names().size() ? byPlace : cells;
    }

    private List<String> split(String line) {
        String bare = line.strip();
        if (style == Style.SPACED) {
            return List.of(bare.split("\\s{2,}|\t", -1));
        }
        String bar = header.contains("│") ? "│" : "|";
        boolean edged = header.substring(margin.length()).strip().startsWith(bar);
        String inner = edged ? Strings.CS.removeEnd(Strings.CS.removeStart(bare, bar), bar) : bare;
        return Arrays.stream(StringUtils.splitPreserveAllTokens(inner + " ", bar))
                .map(String::strip)
                .toList();
    }
}
