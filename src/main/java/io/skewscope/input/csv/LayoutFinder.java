package io.skewscope.input.csv;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.io.Source;
import io.skewscope.base.text.Printable;
import io.skewscope.base.text.Shell;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.Guess;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.FolderColumns;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Settles the delimiter and the header from the start of a text, and notes what it had to guess. The header is the row
 * that has the names which the caller looks for, or else the first row of the table, so a title above it does no harm.
 */
public final class LayoutFinder {
    public static final int HEAD_BYTES = 1 << 20;

    private final Source file;
    private final TextOptions options;
    private final Delimiters delimiters;

    /** The records that one row stands for, at most. */
    private final long recordsInARow;

    LayoutFinder(Content content, TextOptions options, long recordsInARow) throws IOException {
        file = content.source();
        this.options = options;
        this.recordsInARow = recordsInARow;
        delimiters = new Delimiters(content.head(HEAD_BYTES), file.fileName(), options);
    }

    /** Returns the content's layout, or empty if it has no rows. The offsets are of the content as this leaves it. */
    public static Optional<Layout> of(Content content, InputRequest request) throws IOException {
        Selection selection = request.selection();
        LayoutFinder finder =
                new LayoutFinder(content, request.text(), selection.hasOneRecordInARow() ? 1 : Guess.ALL_RECORDS);
        // A folder's column is usually not in the header, and the file may then have none.
        FolderColumns folders = new FolderColumns(content.source());
        List<String> wanted = selection.columns().stream()
                .filter(column -> folders.find(column).isEmpty())
                .toList();
        List<String> names =
                wanted.stream().filter(column -> !Columns.isPosition(column)).toList();
        Optional<Layout> layout = (names.isEmpty()
                        ? Optional.<Layout>empty()
                        : finder.byNames(row -> names.stream().allMatch(new Columns(row)::hasName)))
                .or(() -> finder.byShape(wanted));
        if (!finder.delimiters.isStated()
                && layout.filter(found -> found.dialect().delimiter().equals(" "))
                        .isPresent()) {
            content.transcode(SingleSpaces::new);
        }
        return layout;
    }

    /** Returns the layout whose header passes the test. */
    Optional<Layout> byNames(Predicate<List<String>> isHeader) {
        return delimiters.rank(reading -> reading.headerByNames(isHeader)).stream()
                .findFirst()
                .filter(choice -> choice.first() > 0 || !options.has(TextOptions.Flag.NO_HEADER))
                .map(choice -> withSpace(headed(choice)));
    }

    private Optional<Layout> byShape(List<String> wanted) {
        List<Delimiters.Choice> choices = delimiters.rank(Reading::firstOfTable);
        return choices.stream().findFirst().map(best -> {
            Layout layout = withSpace(withFirstRow(best, wanted));
            if (choices.size() > 1
                    && choices.get(1).score() == best.score()
                    && best.delimiter().charAt(0) >= ' ') {
                return layout.with(
                        splitAt(best.delimiter(), choices.get(1).delimiter(), "the rows split equally well at either"));
            }
            if (delimiters.isStated() || !List.of(" ", "::").contains(best.delimiter())) {
                return layout;
            }
            boolean mayBeWhole =
                    !wanted.isEmpty() && wanted.stream().allMatch(column -> Columns.position(column, 1) == 0);
            return layout.with(
                    mayBeWhole
                            ? splitAt(best.delimiter(), "\1", "the key may be the first field or the whole line")
                            : Guess.note(Message.of(
                                    "Split at %s (%s).", Printable.quoted(best.delimiter()), Setting.DELIMITER)));
        });
    }

    /** A job may or may not trim its fields, and " Paris" hashes differently from "Paris". */
    private Layout withSpace(Layout layout) {
        String delimiter = layout.dialect().delimiter();
        return !delimiters.isStated() && delimiter.length() > 1 && delimiter.endsWith(" ")
                ? layout.with(splitAt(
                        delimiter, delimiter.strip(), "a space follows each delimiter, and may be part of the key"))
                : layout;
    }

    private Guess splitAt(String taken, String other, String doubt) {
        String typed = Shell.word(other.equals("\1") ? "\\x01" : other);
        return new Guess(
                Message.of(
                        "Split at %s; %s %s gives the same verdict.",
                        Printable.quoted(taken), Setting.DELIMITER, typed),
                Setting.DELIMITER.to(other),
                Message.of(
                        "%s: %s, and the result depends on it. Pass %s %s or %3$s %s.",
                        file.name(), doubt, Setting.DELIMITER, Shell.word(taken), typed),
                Guess.ALL_RECORDS);
    }

    /** A number that is too large for a position, such as 2024, is taken as a name in the header. */
    private Layout withFirstRow(Delimiters.Choice choice, List<String> wanted) {
        List<String> first = choice.reading().row(choice.first());
        if (options.has(TextOptions.Flag.NO_HEADER)) {
            return headless(choice.reading());
        }
        FirstRow row = choice.reading().judge(choice.first());
        if (options.has(TextOptions.Flag.HEADER)
                || wanted.stream()
                        .anyMatch(column -> Columns.position(column, first.size()) < 0
                                && (row != FirstRow.DATA
                                        || !Columns.isPosition(column)
                                        || new Columns(first).hasName(column)))) {
            return headed(choice);
        }
        Message question = Message.of(
                "%s: the first row, %s, could be a header or data, and the result depends on it. Pass %s or %s.",
                file.name(), Printable.quoted(String.join(", ", first), 60), Setting.HEADER, Setting.NO_HEADER);
        BiFunction<String, Setting, Guess> takenFor = (what, rival) -> new Guess(
                Message.of("The first row is taken for %s (%s).", what, rival), rival.on(), question, recordsInARow);
        return switch (row != FirstRow.HEADER && delimiters.isJobOutput ? FirstRow.DATA : row) {
            case HEADER -> headed(choice);
            case DATA -> headless(choice.reading());
            case LIKELY_HEADER -> headed(choice).with(takenFor.apply("a header", Setting.NO_HEADER));
            case LIKELY_DATA -> headless(choice.reading()).with(takenFor.apply("data", Setting.HEADER));
        };
    }

    private Layout headed(Delimiters.Choice choice) {
        Reading reading = choice.reading();
        int at = choice.first();
        Reading.Line header = reading.lines().get(at);
        String text = RawRecords.withoutLineEnd(reading.text().substring(header.start(), header.end()));
        long line = reading.lineAt(header.start());
        if (delimiters.isCut() && header.end() == reading.text().length()) {
            throw new UserException(
                    "%s:%s: the header does not end within the file's first MiB. Look for a quote that never closes, or pass %s.",
                    file.name(), line, Setting.NO_HEADER);
        }
        if (RawRecords.hasUnclosedQuote(text, reading.dialect())) {
            throw new UserException(
                    "%s:%s: a quote in the header never closes. Correct it, or pass %s none.",
                    file.name(), line, Setting.QUOTE);
        }
        boolean isTold = options.has(TextOptions.Flag.HEADER) || options.has(TextOptions.Flag.NO_HEADER);
        // A full row whose count is "#N/A" may be the hot key's, so it is left to fail as a bad row.
        int last = !isTold
                        && reading.hasSecondHeader(at)
                        && (recordsInARow == 1 || reading.row(at + 1).get(0).isBlank())
                ? at + 1
                : at;
        List<List<String>> sample = reading.rowsFrom(last + 1);
        // Sorting a file moves its header among the rows.
        int[] above = IntStream.range(0, at)
                .filter(row -> reading.usualWidth() > 1
                        && reading.row(row).size() == reading.usualWidth()
                        && !reading.lines().get(row).isComment()
                        && reading.lines().get(row).filled() >= header.filled()
                        && FirstRow.fitsBelow(reading.row(row), sample))
                .toArray();
        boolean startsAbove = above.length > 0 && !options.has(TextOptions.Flag.HEADER) && (isTold || above.length > 1);
        int offset = startsAbove
                ? reading.lines().get(above[0]).start()
                : reading.lines().get(last).end();
        Layout layout = new Layout(
                reading.dialect(),
                header.cells(),
                text,
                new Layout.Body(
                        offset, reading.lineAt(offset), line, delimiters.comments + (startsAbove ? above[0] : last)),
                sample,
                List.of());
        if (last > at) {
            layout = layout.with(Guess.note(Message.of("The header is taken to have two rows (%s).", Setting.HEADER)));
        }
        return above.length == 0 || isTold
                ? layout
                : layout.with(new Guess(
                        Message.of(
                                "The rows above the header are taken for %s (%s).",
                                startsAbove ? "data" : "a title", startsAbove ? Setting.HEADER : Setting.NO_HEADER),
                        (startsAbove ? Setting.HEADER : Setting.NO_HEADER).on(),
                        Message.of(
                                "%s:%s: the row %s above this header looks like data, and the result depends on it. Pass %s if it is data, or %s if it is a title.",
                                file.name(),
                                line,
                                Printable.quoted(String.join(", ", reading.row(above[0])), 60),
                                Setting.NO_HEADER,
                                Setting.HEADER),
                        at * recordsInARow));
    }

    /** Only a comment, or a row of words that has too few fields, is a title. */
    private Layout headless(Reading reading) {
        boolean isRegular = reading.regularity() > 0.5;
        boolean mayHaveTitles = isRegular && !delimiters.isJobOutput;
        int titles = (int) IntStream.range(0, reading.lines().size() - 1)
                .takeWhile(at -> mayHaveTitles
                        && ((reading.usualWidth() > 1 && reading.lines().get(at).isComment())
                                || (reading.row(at).size() < reading.usualWidth()
                                        && !options.has(TextOptions.Flag.NO_HEADER)
                                        && reading.judge(at) != FirstRow.DATA)))
                .count();
        int widest = reading.lines().stream()
                .mapToInt(line -> line.cells().size())
                .max()
                .orElse(1);
        int offset =
                titles == 0 ? reading.start() : reading.lines().get(titles - 1).end();
        return new Layout(
                reading.dialect(),
                IntStream.rangeClosed(1, isRegular ? reading.usualWidth() : widest)
                        .mapToObj(Integer::toString)
                        .toList(),
                "",
                new Layout.Body(offset, reading.lineAt(offset), 0, delimiters.comments + titles),
                reading.rowsFrom(titles),
                List.of());
    }
}
