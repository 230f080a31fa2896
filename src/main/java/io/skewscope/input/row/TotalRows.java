package io.skewscope.input.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.key.Key;
import io.skewscope.key.KeyLabel;
import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.bytes.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of totals and subtotals among rows that each stand for many records, as a pivot table or a ROLLUP has
 * them. A label alone does not make one, since "total" is also a word that a job may count. So rows that might be
 * totals are set aside until all are read, and are judged by whether the other rows add up to them.
 */
final class TotalRows {
    /** At most this many rows are set aside, to bound the memory. Further rows are mapped as ordinary data. */
    private static final int MOST_ROWS = 200_000;

    /**
     * A label outside the key's columns is looked for in this many of a file's first chunks. Such labels come from
     * spreadsheets, which are small, and looking at every byte of a large file would halve the speed.
     */
    private static final int CHUNKS_READ_WHOLE = 64;

    private static final int MOST_LEVELS = 4;

    /** A CUBE of four columns holds every record this many times. */
    private static final int MOST_REPEATS = 16;

    private static final String WORDS = "(sub-?)?totals?|sum|(zwischen)?summe|gesamt\\w*|合计|总计|小计";
    private static final Pattern HAS_LABEL = Pattern.compile("(?i)(?<![a-z])(" + WORDS + "|all)(?![a-z])");
    private static final Pattern IS_LABEL = Pattern.compile("(?i)\\W*(grand )?(" + WORDS + ")\\W*");

    /** The first three letters of each label, as little-endian numbers. */
    private static final int[] STARTS = Stream.of("tot", "sub", "sum", "zwi", "ges", "all")
            .mapToInt(start -> (int) KeyHash.word(start.getBytes(UTF_8), 0, 3))
            .sorted()
            .toArray();

    enum Mark {
        /** The key is nothing but a word such as "Total". */
        LABEL,
        /** The row contains such a word, as in "East Total". */
        WORD,
        /** A key cell is null, as ROLLUP leaves it. */
        NULL
    }

    /**
     * A row that may be a total.
     *
     * @param endsRun whether its count is the sum of the two or more rows since the previous suspect
     */
    record Suspect(Row row, RowFindings.Place place, long count, long valueBytes, Mark mark, boolean endsRun) {}

    private final int keyCells;
    private final RowFindings findings;
    final List<Suspect> suspects = new ArrayList<>();
    /** Whether a table has a column that was not selected, by which its rows may also be grouped. */
    boolean hasOtherColumns;

    private long largestPlain;
    private long plainRows;
    private long plainRecords;
    private long runRows;
    private long runRecords;

    TotalRows(int keyCells, RowFindings findings) {
        this.findings = findings;
        this.keyCells = keyCells;
    }

    /** Keeps the row if it may be a total, and returns whether it did. The caller must not map a kept row yet. */
    boolean setAside(Row row, long line, long count, long valueBytes) {
        Mark mark = suspects.size() < MOST_ROWS ? mark(row) : null;
        if (mark == null) {
            notePlain(count);
            return false;
        }
        suspects.add(new Suspect(
                row.copy(), findings.place(line), count, valueBytes, mark, runRows > 1 && runRecords == count));
        runRows = 0;
        runRecords = 0;
        return true;
    }

    private void notePlain(long count) {
        plainRows++;
        largestPlain = Math.max(largestPlain, count);
        plainRecords += count;
        runRows++;
        runRecords += count;
    }

    /** Returns the first of the batch's rows from {@code from} on that may be a total, or {@code to}. It notes the others. */
    int notePlain(RowBatch batch, int from, int to, long[] counts) {
        boolean readsWhole = batch.isText && findings.batch() < CHUNKS_READ_WHOLE;
        int end = readsWhole ? firstDoubtful(batch.text, from, to) : to;
        for (int cell = 0; cell < keyCells; cell++) {
            end = firstDoubtful(batch.cells[cell], from, end);
        }
        for (int row = from; row < end; row++) {
            notePlain(counts[row]);
        }
        return end;
    }

    private static int firstDoubtful(Column column, int from, int to) {
        byte[] array = column.resolve(from, to);
        int row = from;
        while (row < to
                && !isNull(array, column.offsets[row], column.lengths[row])
                && !mayHaveWord(array, column.offsets[row], column.lengths[row])) {
            row++;
        }
        return row;
    }

    private static boolean isNull(byte[] array, int offset, int length) {
        return length <= 0
                || (length <= "null".length() && KeyLabel.looksLikeNull(new Key(array, offset, length).text()));
    }

    private @Nullable Mark mark(Row row) {
        boolean hasNull = false;
        boolean readsWhole = row.lengths[row.whole] != Row.NULL && findings.batch() < CHUNKS_READ_WHOLE;
        boolean hasWord = readsWhole && hasWord(row, row.whole);
        for (int cell = 0; cell < keyCells; cell++) {
            hasWord |= !readsWhole && hasWord(row, cell);
            hasNull |= isNull(row.arrays[cell], row.offsets[cell], row.lengths[cell]);
        }
        return hasWord ? IS_LABEL.matcher(text(row, 0)).matches() ? Mark.LABEL : Mark.WORD : hasNull ? Mark.NULL : null;
    }

    private static boolean hasWord(Row row, int cell) {
        return mayHaveWord(row.arrays[cell], row.offsets[cell], row.lengths[cell])
                && HAS_LABEL.matcher(text(row, cell)).find();
    }

    /**
     * Returns false if the text has no word such as "total". This runs for every row, so it looks at six places at a
     * time, in either case, for "t?t", "s?m", "all" and the first and last byte of 计.
     */
    private static boolean mayHaveWord(byte[] array, int offset, int length) {
        long found = 0;
        for (int at = 0; at < length - 2; at += 6) {
            long word = KeyHash.word(array, offset + at, Math.min(Long.BYTES, length - at)) | each(' ');
            long third = word >>> 16;
            found |= zeros((word ^ each('t')) | (third ^ each('t')))
                    | zeros((word ^ each('s')) | (third ^ each('m')))
                    | zeros((word ^ each('a')) | (word >>> 8 ^ each('l')) | (third ^ each('l')))
                    | zeros((word ^ each(0xe8)) | (third ^ each(0xa1)));
        }
        return (found & Words.TOP_BITS) != 0 && startsAWord(array, offset, length);
    }

    /** Returns whether a word starts as a label does, which tells "all" from "call". */
    private static boolean startsAWord(byte[] array, int offset, int length) {
        for (int at = offset; at < offset + length - 2; at++) {
            boolean followsLetter = at > offset && Character.isLetter(array[at - 1]);
            if (array[at] == (byte) 0xe8
                    || (!followsLetter
                            && Arrays.binarySearch(STARTS, (int) KeyHash.word(array, at, 3) | 0x202020) >= 0)) {
                return true;
            }
        }
        return false;
    }

    private static long each(int letter) {
        return 0x0101010101010101L * letter;
    }

    /** Sets the top bit of some byte if any byte is 0. */
    private static long zeros(long word) {
        return (word - each(1)) & ~word;
    }

    private static String text(Row row, int cell) {
        return requireNonNullElse(row.get(cell), Key.EMPTY).text();
    }

    /** Returns a test of whether a suspect is a total, based on the rows that all threads saw. */
    static Predicate<Suspect> judge(List<TotalRows> all) {
        List<Suspect> suspects =
                all.stream().flatMap(seen -> seen.suspects.stream()).toList();
        long plain = all.stream().mapToLong(seen -> seen.plainRecords).sum();
        long plainRows = all.stream().mapToLong(seen -> seen.plainRows).sum();
        long nulls = sum(suspects, suspect -> suspect.mark == Mark.NULL);
        long worded = sum(suspects, suspect -> suspect.mark != Mark.NULL);
        long everything = plain + nulls + worded;
        // Each level of totals repeats all the records once. With a key of one column there is only the grand total.
        boolean wordsAddUp = plainRows > 1 && (isMultiple(worded, plain + nulls) || isMultiple(worded, plain));
        boolean nullsAddUp = plainRows > 1
                && (all.get(0).keyCells > 1 ? isMultiple(nulls, plain) : suspects.size() == 1 && nulls == plain);
        return suspect -> switch (suspect.mark) {
            case LABEL -> wordsAddUp || suspect.endsRun || (plainRows > 0 && 2 * suspect.count >= everything);
            case WORD -> wordsAddUp || suspect.endsRun || (plainRows > 1 && 2 * suspect.count == everything);
            case NULL -> nullsAddUp;
        };
    }

    /**
     * Returns whether the suspect is a grand total, and the rows that are not known to be totals still hold its
     * records several times. Some of them are then subtotals that look like data, as in a compact pivot table.
     */
    static boolean revealsSubtotals(Suspect grand, List<TotalRows> all, Predicate<Suspect> isTotal) {
        List<Suspect> others = all.stream()
                .flatMap(seen -> seen.suspects.stream())
                .filter(other -> !other.equals(grand))
                .toList();
        long plain = all.stream().mapToLong(seen -> seen.plainRecords).sum();
        long rest = plain + sum(others, other -> true);
        boolean isLargest = all.stream().allMatch(seen -> seen.largestPlain < grand.count)
                && others.stream().allMatch(other -> other.count < grand.count);
        return isLargest
                && (grand.mark == Mark.LABEL || all.stream().anyMatch(seen -> seen.hasOtherColumns))
                && rest % grand.count == 0
                && rest / grand.count < MOST_REPEATS
                && plain + sum(others, isTotal.negate()) >= 2 * grand.count;
    }

    /** Returns this thread's likeliest grand total. */
    Optional<Suspect> largest() {
        return suspects.stream()
                .filter(suspect -> suspect.mark != Mark.WORD)
                .max(Comparator.comparingLong(Suspect::count));
    }

    private static long sum(List<Suspect> suspects, Predicate<Suspect> which) {
        return suspects.stream().filter(which).mapToLong(Suspect::count).sum();
    }

    private static boolean isMultiple(long totals, long records) {
        return records > 0 && totals % records == 0 && totals / records <= MOST_LEVELS;
    }
}
