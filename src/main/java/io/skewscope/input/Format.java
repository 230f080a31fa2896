package io.skewscope.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.Content;
import io.skewscope.base.text.Notebooks;
import io.skewscope.input.avro.AvroTable;
import io.skewscope.input.csv.DelimitedTable;
import io.skewscope.input.csv.DrawnTable;
import io.skewscope.input.csv.EscapedQuotes;
import io.skewscope.input.csv.Layout;
import io.skewscope.input.csv.LayoutFinder;
import io.skewscope.input.json.JsonLinesTable;
import io.skewscope.input.json.JsonShape;
import io.skewscope.input.orc.OrcTable;
import io.skewscope.input.parquet.ParquetTable;
import io.skewscope.input.paste.ConsoleTable;
import io.skewscope.input.paste.UniqTable;
import io.skewscope.input.profile.ProfileHeader;
import io.skewscope.input.profile.ProfileTable;
import io.skewscope.input.request.Columns;
import io.skewscope.input.request.InputRequest;
import io.skewscope.input.request.Selection;
import io.skewscope.input.request.TextOptions;
import io.skewscope.input.row.Table;
import io.skewscope.input.sequence.SequenceTable;
import io.skewscope.input.text.RawLinesTable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The supported data formats, which are detected from a file's first bytes. */
public enum Format {
    PARQUET,
    ORC,
    AVRO,
    SEQUENCE_FILE,
    PROFILE,
    JSON_LINES,
    RAW_LINES,
    DRAWN_TABLE,
    UNIQ,
    DELIMITED;

    private static final String SEQUENCE_MAGIC = "(?s)SEQ[\1-\6].";
    private static final int SNIFFED_BYTES = 4096;
    private static final int DRAWN_TABLE_BYTES = 32 << 10;
    private static final int TAR_MAGIC_OFFSET = 257;

    /** Detects the content's format. If the content is text, its stream is left decoded to UTF-8. */
    static Format of(Content content, InputRequest request) throws IOException {
        String magic = content.head(5);
        if (magic.equals("PAR1\25") || magic.equals("PARE\25")) {
            return PARQUET;
        }
        if (magic.startsWith("Obj\1")) {
            return AVRO;
        }
        // Text may also start with "ORC", as in a column named ORCID, but no control characters follow.
        if (magic.startsWith("ORC")
                && (content.source().name().endsWith(".orc")
                        || Pattern.compile("[\\x00\\x02-\\x08]")
                                .matcher(content.head(64))
                                .find())) {
            return ORC;
        }
        if (magic.matches(SEQUENCE_MAGIC)) {
            return SEQUENCE_FILE;
        }
        boolean isProfile = ProfileHeader.starts(content.head(SNIFFED_BYTES));
        content.decode(isProfile ? UTF_8 : Charset.forName(request.text().encoding()));
        String head = content.head(SNIFFED_BYTES).stripLeading();
        if (ProfileHeader.starts(head)) {
            return PROFILE;
        }
        String name = content.source().name();
        if (head.matches(
                        "(?s)(#[^\\n]*\\n\\s*){0,20}(Avro-(Json|Binary)\\r?\\n|\\{\"Event\":\"SparkListenerLogStart\").*")
                && !request.selection().readsRawLines()) {
            throw new UserException(
                    name + ": this is what a job left behind, not its input. Pass it to `skewscope counters`.");
        }
        // JSON Lines may start as a notebook does, so a named key is taken at its word.
        if (Notebooks.starts(head)
                && (request.selection().columns().isEmpty() || name.endsWith(".ipynb"))
                && !request.selection().readsRawLines()) {
            throw new UserException(name + ": " + Notebooks.REFUSAL);
        }
        if (head.startsWith("ustar", TAR_MAGIC_OFFSET)) {
            throw new UserException(name + ": this is a tar archive. Unpack it, and pass the folder.");
        }
        if (head.lines().findFirst().orElse("").indexOf('\0') >= 0
                && request.text().delimiter() == null) {
            throw new UserException(
                    "%s: this is not text, Parquet, ORC, Avro or a SequenceFile. If it is UTF-16 without a BOM, pass %s UTF-16LE.",
                    name, Setting.ENCODING);
        }
        if (request.selection().readsRawLines()) {
            return RAW_LINES;
        }
        if (request.text().delimiter() == null && JsonShape.starts(head)) {
            return JSON_LINES;
        }
        if (request.text().delimiter() == null && isDrawnTable(content)) {
            return DRAWN_TABLE;
        }
        if (request.text().delimiter() == null && UniqTable.starts(content.head(SNIFFED_BYTES), request.selection())) {
            return UNIQ;
        }
        if (request.text().escape() != null) {
            content.transcode(text -> new EscapedQuotes(text, request.text()));
        }
        return DELIMITED;
    }

    static boolean hasOwnKey(Content content) throws IOException {
        if (content.head(5).matches(SEQUENCE_MAGIC)) {
            return true;
        }
        content.decode(UTF_8);
        return ProfileHeader.starts(content.head(SNIFFED_BYTES).stripLeading());
    }

    /** Opens the content as a table, or returns null if it has no rows. Closing the table closes the content. */
    @Nullable
    Table open(Content content, InputRequest request, Map<String, String> properties) throws IOException {
        return switch (this) {
            case PARQUET -> ParquetTable.open(content, request, properties);
            case ORC -> OrcTable.open(content, request, properties);
            case AVRO -> new AvroTable(content, request);
            case SEQUENCE_FILE -> SequenceTable.open(content, request.selection(), properties);
            case PROFILE -> ProfileTable.open(content, request.selection());
            case JSON_LINES -> JsonLinesTable.open(content, request);
            case RAW_LINES -> new RawLinesTable(content, request.selection());
            case DRAWN_TABLE -> new ConsoleTable(content, box(content, request.selection()), request);
            case UNIQ -> new UniqTable(content, request.selection());
            case DELIMITED -> {
                Layout layout = LayoutFinder.of(content, request).orElse(null);
                if (layout == null) {
                    requireNothingPastHead(content);
                    yield null;
                }
                content.stream().skipNBytes(layout.body().offset());
                yield new DelimitedTable(content, layout, request);
            }
        };
    }

    private static void requireNothingPastHead(Content content) throws IOException {
        if (content.peek(LayoutFinder.HEAD_BYTES + 1).length > LayoutFinder.HEAD_BYTES) {
            throw new UserException(content.source().name() + ": the first MiB holds only empty rows. Remove them.");
        }
        content.close();
    }

    /**
     * Returns whether the content is a {@link DrawnTable}. A CSV field may hold such a table too, but then the CSV's
     * own header comes first.
     */
    private static boolean isDrawnTable(Content content) throws IOException {
        String head = new String(content.peek(DRAWN_TABLE_BYTES), UTF_8);
        return DrawnTable.in(head, any -> true)
                .filter(box -> head.lines()
                        .limit(box.headerLine())
                        .noneMatch(line -> line.matches("[\\w\" ]+([,;\t][\\w\" ]+)+")
                                && !line.matches("(?i)\\s*(select|group|order)\\b.*")))
                .isPresent();
    }

    private static DrawnTable box(Content content, Selection selection) throws IOException {
        String head = new String(content.peek(DRAWN_TABLE_BYTES), UTF_8);
        return DrawnTable.in(
                        head,
                        names -> selection.columns().stream()
                                .allMatch(column -> names.stream().anyMatch(name -> Columns.isSameName(name, column))))
                .or(() -> DrawnTable.in(head, any -> true))
                .orElseThrow();
    }

    /** Returns the text options that the user set but that do not apply to this format. */
    List<Setting> unused(TextOptions text) {

        Map<Setting, Boolean> unused = new EnumMap<>(Setting.class);
        unused.put(Setting.DELIMITER, text.delimiter() != null && this != DELIMITED);
        unused.put(Setting.QUOTE, text.quote() != null && this != DELIMITED);
        unused.put(Setting.ESCAPE, text.escape() != null && this != DELIMITED);
        unused.put(
                Setting.NO_HEADER,
                text.has(TextOptions.Flag.NO_HEADER) && this != DELIMITED && this != UNIQ && this != RAW_LINES);
        unused.put(Setting.HEADER, text.has(TextOptions.Flag.HEADER) && this != DELIMITED && this != DRAWN_TABLE);
        unused.put(Setting.ENCODING, !text.encoding().equals(TextOptions.DEFAULT.encoding()) && hasOwnEncoding());
        unused.put(Setting.MISSING_AS_NULL, text.has(TextOptions.Flag.MISSING_AS_NULL) && !hasColumns());
        unused.put(
                Setting.EMPTY_ROWS,
                (text.has(TextOptions.Flag.KEEP_EMPTY_ROWS) || text.has(TextOptions.Flag.SKIP_EMPTY_ROWS))
                        && this != DELIMITED);
        unused.values().removeIf(Boolean.FALSE::equals);
        return List.copyOf(unused.keySet());
    }

    /** Returns whether the user chooses the key among the format's columns. */
    boolean hasColumns() {
        return switch (this) {
            case PARQUET, ORC, AVRO, JSON_LINES, DRAWN_TABLE, DELIMITED -> true;
            case SEQUENCE_FILE, PROFILE, RAW_LINES, UNIQ -> false;
        };
    }

    private boolean hasOwnEncoding() {
        return switch (this) {
            case PARQUET, ORC, AVRO, SEQUENCE_FILE, PROFILE -> true;
            case JSON_LINES, RAW_LINES, DRAWN_TABLE, UNIQ, DELIMITED -> false;
        };
    }

    /** How a cluster's map tasks can share one file. */
    enum Splitting {
        NEVER,
        AT_LINE_ENDS,
        /** The format's reader takes a range of bytes, in {@code SplitReader.open}. */
        BY_ITS_READER
    }

    Splitting splitting() {
        return switch (this) {
            case PARQUET, ORC, SEQUENCE_FILE -> Splitting.BY_ITS_READER;
            case JSON_LINES, RAW_LINES, UNIQ, DELIMITED -> Splitting.AT_LINE_ENDS;
            case AVRO, PROFILE, DRAWN_TABLE -> Splitting.NEVER;
        };
    }
}
