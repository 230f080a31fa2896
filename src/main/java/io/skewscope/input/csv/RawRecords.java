package io.skewscope.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.input.text.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** Iterates over the records that commons-csv finds in a text, and gives the exact source text of each. */
public final class RawRecords {
    private final String text;
    private final Iterator<CSVRecord> records;
    private @Nullable CSVRecord following;
    private List<String> cells = List.of();
    private int start;
    private int end;

    public RawRecords(String text, Dialect dialect) {
        this.text = text;
        records = Failable.get(() -> CSVParser.parse(text, dialect.lenient().get()))
                .iterator();
        following = records.hasNext() ? records.next() : null;
    }

    public boolean next() {
        if (following == null) {
            return false;
        }
        cells = Arrays.asList(following.values());
        following = records.hasNext() ? records.next() : null;
        start = end;
        end = following == null ? text.length() : (int) following.getCharacterPosition();
        return true;
    }

    List<String> cells() {
        return cells;
    }

    /** Returns the cells as UTF-8 text. The text that is read must have one char for each byte. */
    Stream<String> decodedCells() {
        return cells.stream().map(cell -> new String(cell.getBytes(ISO_8859_1), UTF_8));
    }

    int start() {
        return start;
    }

    /** Returns the offset after the current record's line end. */
    int end() {
        return end;
    }

    public String text() {
        return text.substring(start, end);
    }

    /**
     * Returns whether a record's quote runs to the end of the text, or past a line end into another row's quote. Text
     * after a closing quote on the same line, as in {@code "5" pipe}, is tolerated.
     */
    static boolean hasUnclosedQuote(String record, Dialect dialect) {
        CSVFormat strict = dialect.lenient()
                .setLenientEof(false)
                .setTrailingData(lineEnds(record) == 0)
                .get();
        try (CSVParser parser = CSVParser.parse(record, strict)) {
            parser.getRecords();
            return false;
        } catch (IOException | UncheckedIOException e) {
            return true;
        }
    }

    static String withoutLineEnd(String record) {
        int cut = record.endsWith("\r\n") ? 2 : record.endsWith("\n") || record.endsWith("\r") ? 1 : 0;
        return record.substring(0, record.length() - cut);
    }

    public static int lineEnds(String text) {
        int count = 0;
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) == '\n' || (text.charAt(at) == '\r' && !text.startsWith("\n", at + 1))) {
                count++;
            }
        }
        return count;
    }
}
