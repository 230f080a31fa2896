package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.text.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the delimiter and the header in the start of a text, by reading it with each usual delimiter in turn. The
 * header is the row that has the names which the caller looks for, so that a title above it does no harm.
 */
public final class LayoutFinder {
    public static final int HEAD_BYTES = 1 << 20;

    /** The delimiters to try, in order of preference. Text seldom contains the first two except as delimiters. */
    private static final List<String> DELIMITERS = List.of("\1", "\t", ",", ";", "|");

    private static final Pattern EXCEL_SEP_LINE = Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?[,;\t]*(?:\r\n?|\n)");
    static final int ROWS_SAMPLED = 100;

    private record Line(List<String> cells, int start, int end) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }
    }

    /** The non-blank rows that one delimiter gives, and the number of fields that most of them have. */
    private record Reading(Dialect dialect, List<Line> lines, int usualWidth, double regularity) {}

    private record Choice(Reading reading, int headerIndex) {
        Line header() {
            return reading.lines.get(headerIndex);
        }

        double score() {
            return (header().cells.size() == reading.usualWidth ? 1 : 0) + reading.regularity;
        }
    }

    private final String name;
    private final String head;
    private final TextOptions options;
    private final int start;
    private final @Nullable String statedDelimiter;

    /** Creates a finder for the start of a text. The {@code head} has one char for each byte. */
    LayoutFinder(String name, String head, TextOptions options) {
        this.name = name;
        this.head = head;
        this.options = options;
        Matcher sepLine = EXCEL_SEP_LINE.matcher(head);
        boolean hasSepLine = sepLine.lookingAt();
        start = hasSepLine ? sepLine.end() : 0;
        String typed = options.delimiter();
        statedDelimiter =
                typed != null ? new String(typed.getBytes(UTF_8), ISO_8859_1) : hasSepLine ? sepLine.group(1) : null;
    }

    /** Returns the layout whose header passes the test. */
    Optional<Layout> byNames(Predicate<List<String>> isHeader) {
        return choose(reading -> headerByNames(reading, isHeader)).stream()
                .findFirst()
                .map(this::layout);
    }

    /**
     * Finds the layout from the rows' shape alone, or returns empty if there are no rows. The test receives the first
     * full row and the rows below it.
     */
    Optional<Layout> byShape(BiPredicate<List<String>, List<List<String>>> isHeader) {
        List<Choice> choices = choose(this::headerByShape);
        if (choices.size() > 1
                && choices.get(0).score() == choices.get(1).score()
                && choices.get(0).reading.dialect.delimiter().charAt(0) >= ' ') {
            throw new UserException(
                    "%s: the rows split equally well at %s and at %s. Name the separator with %s.",
                    name,
                    Printable.quoted(choices.get(0).reading.dialect.delimiter()),
                    Printable.quoted(choices.get(1).reading.dialect.delimiter()),
                    Setting.DELIMITER);
        }
        return choices.stream()
                .findFirst()
                .map(choice -> isHeader.test(
                                decoded(choice.header()), rows(choice.reading, choice.headerIndex + 1, ROWS_SAMPLED))
                        ? layout(choice)
                        : headless(choice.reading));
    }

    /**
     * Returns the candidate delimiters and headers, best first. If no delimiter splits the header, the file has one
     * column.
     */
    private List<Choice> choose(ToIntFunction<Reading> headerIndex) {
        Function<String, Stream<Choice>> choice = delimiter -> {
            Reading reading = read(delimiter);
            int index = reading.lines.isEmpty() ? -1 : headerIndex.applyAsInt(reading);
            return index < 0 ? Stream.empty() : Stream.of(new Choice(reading, index));
        };
        if (statedDelimiter != null) {
            return choice.apply(statedDelimiter).toList();
        }
        List<Choice> split = DELIMITERS.stream()
                .filter(head::contains)
                .flatMap(choice)
                .filter(found -> found.header().cells.size() > 1)
                .sorted(Comparator.comparingDouble(found -> -found.score()))
                .toList();
        return split.isEmpty() ? choice.apply("").toList() : split;
    }

    private static int headerByNames(Reading reading, Predicate<List<String>> isHeader) {
        int[] found = IntStream.range(0, reading.lines.size())
                .filter(at -> isHeader.test(decoded(reading.lines.get(at))))
                .limit(2)
                .toArray();
        if (found.length < 2) {
            return found.length == 0 ? -1 : found[0];
        }
        // A title above the header may be the same text as the column's name.
        Line second = reading.lines.get(found[1]);
        boolean titled = reading.lines.get(found[0]).filled() == 1
                && second.filled() > 1
                && second.cells.size() == reading.usualWidth
                && found[1] <= found[0] + 3;
        return found[titled ? 1 : 0];
    }

    private int headerByShape(Reading reading) {
        int least = Math.min(2, reading.usualWidth);
        boolean headless = options.has(TextOptions.Flag.NO_HEADER);
        return IntStream.range(0, reading.lines.size())
                .filter(at -> headless
                        ? reading.lines.get(at).cells.size() == reading.usualWidth
                        : reading.lines.get(at).filled() >= least
                                && reading.lines.get(at).cells.size() >= reading.usualWidth)
                .findFirst()
                .orElse(0);
    }

    private Reading read(String delimiter) {
        String quote = options.quote();
        // Neither Hive's text format nor Hadoop's TextOutputFormat quotes anything.
        boolean isJobOutput = delimiter.equals("\t")
                && FirstRow.JOB_OUTPUT.matcher(FilenameUtils.getName(name)).matches();
        boolean unquoted = quote == null ? delimiter.equals("\1") || isJobOutput : quote.isEmpty();
        Dialect dialect = new Dialect(delimiter, unquoted ? Dialect.NO_QUOTE : quote == null ? '"' : quote.charAt(0));
        List<Line> lines = new ArrayList<>();
        for (RawRecords records = new RawRecords(head.substring(start), dialect);
                lines.size() < ROWS_SAMPLED && records.next(); ) {
            Line line = new Line(records.cells(), start + records.start(), start + records.end());
            boolean cut = head.length() == HEAD_BYTES && line.end == HEAD_BYTES;
            if (line.filled() > 0 && !(cut && !lines.isEmpty())) {
                lines.add(line);
            }
        }
        Map.Entry<Integer, Long> usual = lines.stream()
                .collect(Collectors.groupingBy(line -> line.cells.size(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .orElse(Map.entry(1, 0L));
        return new Reading(dialect, lines, usual.getKey(), usual.getValue() / (double) Math.max(1, lines.size()));
    }

    private Layout layout(Choice choice) {
        Line header = choice.header();
        if (header.end == HEAD_BYTES) {
            throw new UserException(
                    "%s:%s: the header does not end within the file's first MiB. Look for a quote that never"
                            + " closes, or pass %s.",
                    name, lineAt(header.start), Setting.NO_HEADER);
        }
        String text = RawRecords.withoutLineEnd(head.substring(header.start, header.end));
        if (RawRecords.hasUnclosedQuote(text, choice.reading.dialect)) {
            throw new UserException(
                    "%s:%s: a quote in the header never closes. Correct it, or pass %s none.",
                    name, lineAt(header.start), Setting.QUOTE);
        }
        return new Layout(
                choice.reading.dialect,
                decoded(header),
                text,
                header.end,
                lineAt(header.end),
                rows(choice.reading, 0, choice.headerIndex),
                rows(choice.reading, choice.headerIndex + 1, ROWS_SAMPLED));
    }

    private Layout headless(Reading reading) {
        int widest =
                reading.lines.stream().mapToInt(line -> line.cells.size()).max().orElse(1);
        List<String> positions = IntStream.rangeClosed(1, reading.regularity > 0.5 ? reading.usualWidth : widest)
                .mapToObj(Integer::toString)
                .toList();
        return new Layout(
                reading.dialect, positions, "", start, lineAt(start), List.of(), rows(reading, 0, ROWS_SAMPLED));
    }

    private static List<List<String>> rows(Reading reading, int from, int to) {
        return reading.lines.stream()
                .limit(to)
                .skip(from)
                .map(LayoutFinder::decoded)
                .toList();
    }

    private long lineAt(int offset) {
        return 1L + RawRecords.lineEnds(head.substring(0, offset));
    }

    private static List<String> decoded(Line line) {
        return line.cells.stream()
                .map(cell -> new String(cell.getBytes(ISO_8859_1), UTF_8))
                .toList();
    }
}
