package io.skewscope.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Printable;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options for how to read the data. */
public final class InputOptions {
    public static final String PATHS =
            "Files, folders, globs, URIs, profiles, or - for stdin. With --jar, the words after the jar in `hadoop jar`.";

    @Option(
            names = {"-k", "--key"},
            paramLabel = "COL",
            order = 1,
            description = "The key's column: a name, or a position from 1. Repeat it for several.")
    public List<String> keys = new ArrayList<>();

    @Option(
            names = "--key-pattern",
            paramLabel = "REGEX",
            order = 20,
            converter = Converters.Regex.class,
            description = "The key is the first group matched in that column or, without --key, in the line.")
    @Nullable
    public Pattern keyPattern;

    @Option(
            names = "--every-match",
            order = 20,
            description = "Each match of that pattern is a record, as in a word count.")
    boolean everyMatch;

    @Option(
            names = "--value",
            paramLabel = "COL",
            order = 21,
            description = "What the mapper emits. Default: the whole record.")
    @Nullable
    String value;

    @Option(
            names = "--value-bytes",
            paramLabel = "N",
            order = 22,
            converter = Converters.ByteNumber.class,
            description = "The serialized size of every value: 4 for an IntWritable.")
    @Nullable
    Integer valueSize;

    @Option(
            names = "--count",
            paramLabel = "COL",
            order = 23,
            description = "Each row stands for that many records; none if no column holds counts.")
    @Nullable
    String count;

    @Option(
            names = "--bytes",
            paramLabel = "COL",
            order = 24,
            description = "Each row stands for that many value bytes.")
    @Nullable
    String bytes;

    @Option(
            names = "--delimiter",
            paramLabel = "TEXT",
            order = 25,
            converter = Converters.Separator.class,
            description = "Default: whichever of , ; | :: tab, spaces and \\x01 fits.")
    @Nullable
    String delimiter;

    @Option(names = "--quote", paramLabel = "CHAR|none", order = 26, description = "Default: \", and none with \\x01.")
    @Nullable
    String quote;

    @Option(
            names = "--escape",
            paramLabel = "CHAR",
            order = 26,
            description = "What escapes a quote inside quotes: \\ in Spark's CSV. Default: a second quote.")
    @Nullable
    String escape;

    @Option(names = "--header", order = 27, description = "The first row is a header.")
    boolean header;

    @Option(names = "--no-header", order = 27, description = "The first row is data.")
    boolean noHeader;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            order = 28,
            converter = Converters.Encoding.class,
            description = "Default: UTF-8, or what a BOM says.")
    String encoding = "UTF-8";

    @Option(
            names = "--skip-bad-rows",
            order = 29,
            description = "Count rows without a usable key, instead of stopping.")
    boolean skipBadRows;

    @Option(
            names = "--missing-as-null",
            order = 30,
            description = "A field or column that a row or file lacks is null.")
    boolean missingAsNull;

    @Option(
            names = "--empty-rows",
            paramLabel = "keep|skip",
            order = 30,
            description = "Whether a row of nothing but delimiters is a record of nulls.")
    @Nullable
    String emptyRows;

    @Option(names = "--keep-totals", order = 30, description = "A row whose count is the sum of the others is data.")
    boolean keepTotals;

    /** Returns whether the user gave an option for reading data, other than the encoding. */
    boolean isSet() {
        return !keys.isEmpty()
                || !encoding.equals(TextOptions.DEFAULT.encoding())
                || everyMatch
                || header
                || noHeader
                || skipBadRows
                || missingAsNull
                || keepTotals
                || Stream.of(keyPattern, value, valueSize, count, bytes, delimiter, quote, escape, emptyRows)
                        .anyMatch(Objects::nonNull);
    }

    public InputRequest request(List<String> paths) {
        if (paths.isEmpty()) {
            throw new UserException(
                    "Missing required parameter: 'INPUT'. Name the job's input, its jar with --jar, or its query with --sql.");
        }
        String quoteChar = "none".equalsIgnoreCase(quote) ? "" : quote;
        if (quoteChar != null && !quoteChar.matches("[!-~]?")) {
            throw new UserException(
                    "--quote " + Printable.quoted(quoteChar) + " is not one ASCII character. Give one, or none.");
        }
        String escapeChar = "\\\\".equals(escape) ? "\\" : escape;
        if (escapeChar != null && !escapeChar.matches("[!-~]")) {
            throw new UserException("--escape " + Printable.quoted(escapeChar)
                    + " is not one ASCII character. Give one, as in --escape '\\'.");
        }
        String quoteUsed = requireNonNullElse(quoteChar, "\"");
        if (delimiter != null
                && (!delimiter.matches("[^\r\n]+") || (!quoteUsed.isEmpty() && delimiter.contains(quoteUsed)))) {
            throw new UserException("--delimiter " + Printable.quoted(delimiter)
                    + " is empty, or holds a line end or the quote. Give the text between the fields.");
        }
        if (delimiter == null && quoteUsed.matches("[,;|]")) {
            throw new UserException("--quote " + Printable.quoted(quoteUsed)
                    + " is a usual delimiter. Name the real one with --delimiter.");
        }
        if (header && noHeader) {
            throw new UserException("--header and --no-header contradict each other. Keep one.");
        }
        if (emptyRows != null && !emptyRows.matches("(?i)keep|skip")) {
            throw new UserException(
                    "--empty-rows " + Printable.quoted(emptyRows) + " is neither keep nor skip. Give one of them.");
        }
        boolean noCounts = "none".equalsIgnoreCase(count);
        Set<TextOptions.Flag> flags = EnumSet.noneOf(TextOptions.Flag.class);
        Map.of(
                        TextOptions.Flag.HEADER,
                        header,
                        TextOptions.Flag.NO_HEADER,
                        noHeader,
                        TextOptions.Flag.NO_COUNTS,
                        noCounts,
                        TextOptions.Flag.SKIP_BAD_ROWS,
                        skipBadRows,
                        TextOptions.Flag.KEEP_TOTALS,
                        keepTotals,
                        TextOptions.Flag.KEEP_EMPTY_ROWS,
                        "keep".equalsIgnoreCase(emptyRows),
                        TextOptions.Flag.SKIP_EMPTY_ROWS,
                        "skip".equalsIgnoreCase(emptyRows),
                        TextOptions.Flag.MISSING_AS_NULL,
                        missingAsNull)
                .forEach((flag, given) -> flags.addAll(given ? List.of(flag) : List.of()));
        return new InputRequest(
                paths,
                new Selection(keys, keyPattern, everyMatch, value, valueSize, noCounts ? null : count, bytes),
                new TextOptions(delimiter, quoteChar, escapeChar, encoding, flags));
    }
}
