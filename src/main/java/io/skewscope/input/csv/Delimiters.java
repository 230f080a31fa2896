package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.input.request.TextOptions;
import io.skewscope.input.text.Dialect;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the start of a text with each usual delimiter in turn, and ranks them. */
final class Delimiters {
    /** In order of preference. Text seldom contains the first two except as delimiters. */
    private static final List<String> USUAL = List.of("\1", "\t", ",", ";", "|", "::");

    private static final Pattern EXCEL_SEP_LINE = Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?[,;\t]*(?:\r\n?|\n)");

    /** Matches a comment that another follows. The last one may be a header. */
    private static final Pattern COMMENT = Pattern.compile("\\G[\r\n]*+#(?:[ #][^\r\n]*+)?[\r\n]++(?=#[ #\r\n])");

    /** Matches the names that MapReduce and Hive give to their output files, which have no header. */
    private static final Pattern JOB_OUTPUT = Pattern.compile("(part-([mr]-)?\\d{5}|\\d{6}_\\d+)(\\.(gz|bz2|zst))?");

    /** A reading, and the index of its header or first row. */
    record Choice(Reading reading, int first) {
        double score() {
            return (reading.isAsWide(first) ? 1 : 0) + reading.regularity();
        }

        String delimiter() {
            return reading.dialect().delimiter();
        }
    }

    private final String head;
    final boolean isJobOutput;
    private final @Nullable String quote;
    private final @Nullable String stated;
    private final int start;

    /** The comments that no reading includes. */
    final int comments;

    /** The {@code head} has one char for each byte. */
    Delimiters(String head, String fileName, TextOptions options) {
        this.head = head;
        isJobOutput = JOB_OUTPUT.matcher(fileName).matches();
        quote = options.quote();
        Matcher sepLine = EXCEL_SEP_LINE.matcher(head);
        boolean hasSepLine = sepLine.lookingAt();
        List<MatchResult> found = isJobOutput || options.has(TextOptions.Flag.NO_HEADER)
                ? List.of()
                : COMMENT.matcher(head).results().toList();
        comments = found.size();
        start = hasSepLine
                ? sepLine.end()
                : found.isEmpty() ? 0 : found.get(comments - 1).end();
        String typed = options.delimiter();
        stated = typed != null ? new String(typed.getBytes(UTF_8), ISO_8859_1) : hasSepLine ? sepLine.group(1) : null;
    }

    boolean isStated() {
        return stated != null;
    }

    /** Returns the readings in which the function finds a first row, best first. If none splits it, the file has one column. */
    List<Choice> rank(ToIntFunction<Reading> firstRow) {
        Function<Reading, Stream<Choice>> choice =
                reading -> Stream.of(new Choice(reading, reading.lines().isEmpty() ? -1 : firstRow.applyAsInt(reading)))
                        .filter(found -> found.first >= 0);
        if (stated != null) {
            return choice.apply(read(stated)).toList();
        }
        List<Choice> split = USUAL.stream()
                .filter(head::contains)
                .map(this::read)
                .filter(reading -> !reading.dialect().delimiter().equals("::") || reading.isTable())
                .map(this::withItsSpace)
                .flatMap(choice)
                .filter(found -> found.reading.row(found.first).size() > 1)
                .sorted(Comparator.comparingDouble((Choice found) -> -found.score()))
                .toList();
        if (split.isEmpty() || split.get(0).reading.regularity() <= 0.5) {
            List<Choice> spaced =
                    Stream.of(spaced()).filter(Reading::isTable).flatMap(choice).toList();
            split = spaced.isEmpty() ? split : spaced;
        }
        return split.isEmpty() ? choice.apply(read("")).toList() : split;
    }

    /** Takes a space into the delimiter, if one follows every delimiter. */
    private Reading withItsSpace(Reading plain) {
        String longer = plain.dialect().delimiter() + " ";
        if (plain.usualWidth() == 1
                || longer.charAt(0) < ' '
                || !plain.rowsFrom(plain.lines().size() - 1).get(0).stream()
                        .skip(1)
                        .allMatch(cell -> cell.startsWith(" "))) {
            return plain;
        }
        Reading spaced = read(longer);
        return spaced.usualWidth() == plain.usualWidth() && spaced.regularity() >= plain.regularity() ? spaced : plain;
    }

    private Reading spaced() {
        return Reading.of(
                dialect(" "),
                SingleSpaces.in(head),
                SingleSpaces.in(head.substring(0, start)).length(),
                isCut());
    }

    private Reading read(String delimiter) {
        return Reading.of(dialect(delimiter), head, start, isCut());
    }

    boolean isCut() {
        return head.length() == LayoutFinder.HEAD_BYTES;
    }

    private Dialect dialect(String delimiter) {
        // Neither Hive's text format nor Hadoop's TextOutputFormat quotes anything.
        boolean unquoted =
                quote == null ? delimiter.equals("\1") || (isJobOutput && delimiter.equals("\t")) : quote.isEmpty();
        return new Dialect(delimiter, unquoted ? Dialect.NO_QUOTE : quote == null ? '"' : quote.charAt(0));
    }
}
