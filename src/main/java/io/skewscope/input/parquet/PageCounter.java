package io.skewscope.input.parquet;

import io.skewscope.input.row.PlainRows;
import io.skewscope.input.row.Row;
import io.skewscope.input.row.RowMapper;
import io.skewscope.key.Key;
import io.skewscope.key.bytes.Words;
import io.skewscope.key.count.KeyBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for one column of one row group. It counts a dictionary's ids and maps each entry once, and reads plain
 * strings in place in their page. A value that may cause a warning or error is mapped with its line number, as with the
 * library's reader.
 */
final class PageCounter {
    private static final int BATCH_ROWS = KeyBatch.CAPACITY;

    /** One page's values. */
    private interface Values {
        /** Maps the next {@code count} values, which belong to the next {@code count} rows. */
        void map(int count) throws IOException;
    }

    private final ParquetColumn column;
    private final RowMapper mapper;
    private final PlainRows plain;
    private final int[] levels = new int[BATCH_ROWS];
    private final int[] ids = new int[BATCH_ROWS];
    private Key[] dictionary = new Key[0];
    private long[] counts = new long[0];

    /**
     * For each dictionary entry, whether it may cause a warning or error, so that its rows must be mapped one by one.
     */
    private boolean[] singly = new boolean[0];

    private long line;

    PageCounter(ParquetColumn column, RowMapper mapper, PlainRows plain) {
        this.column = column;
        this.mapper = mapper;
        this.plain = plain;
    }

    /**
     * Returns whether this class supports the chunk's type and encodings. Writers list BIT_PACKED for absent levels,
     * which is harmless, but the earliest writers really used it, and list no RLE.
     */
    static boolean reads(ColumnMetaData chunk, ParquetColumn column) {
        List<String> used = chunk.encodings.stream().map(String::valueOf).toList();
        return !column.sqlType().equals("boolean")
                && (!used.contains("BIT_PACKED")
                        || used.contains("RLE")
                        || column.descriptor().getMaxDefinitionLevel() == 0);
    }

    void count(Pages pages, long rows) throws IOException {
        DictionaryPage entries = pages.readDictionaryPage();
        if (entries != null) {
            learn(entries);
        }
        while (line < rows) {
            DataPage page = pages.readPage();
            if (page == null) {
                throw new IOException("a page is damaged");
            }
            count(page, (int) Math.min(page.getValueCount(), rows - line));
            plain.flush();
        }
        for (int id = 0; id < counts.length; id++) {
            if (counts[id] > 0) {
                mapper.mapAll(dictionary[id], counts[id]);
            }
        }
    }

    private void learn(DictionaryPage entries) throws IOException {
        dictionary = column.spell(entries.getEncoding().initDictionary(column.descriptor(), entries));
        counts = new long[dictionary.length];
        singly = new boolean[dictionary.length];
        for (int id = 0; id < singly.length; id++) {
            singly[id] = !mapper.isClean(dictionary[id]);
        }
    }

    private void count(DataPage page, int rows) throws IOException {
        boolean hasNulls = column.descriptor().getMaxDefinitionLevel() > 0;
        if (page instanceof DataPageV2 second) {
            count(
                    hasNulls ? new Hybrid(bytes(second.getDefinitionLevels()), 1) : null,
                    values(second.getDataEncoding(), bytes(second.getData()), rows),
                    rows);
            return;
        }
        DataPageV1 first = (DataPageV1) page;
        ByteBuffer bytes = bytes(first.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
        Hybrid present = null;
        if (hasNulls) {
            if (first.getDlEncoding() != Encoding.RLE) {
                throw new IOException("a page is damaged");
            }
            int length = bytes.getInt();
            present = new Hybrid(bytes.slice(bytes.position(), length), 1);
            bytes.position(bytes.position() + length);
        }
        count(present, values(first.getValueEncoding(), bytes, rows), rows);
    }

    /** Returns the page's bytes without copying them. */
    private static ByteBuffer bytes(BytesInput page) throws IOException {
        return page.toInputStream().slice((int) page.size());
    }

    private void count(@Nullable Hybrid present, Values values, int rows) throws IOException {
        for (int left = rows; left > 0; left -= BATCH_ROWS) {
            int batch = Math.min(left, BATCH_ROWS);
            int level = present == null ? 1 : present.skipRepeats(batch);
            if (present != null && level < 0) {
                present.next(levels, batch);
                mapRuns(values, batch);
            } else {
                mapRun(values, level, batch);
            }
        }
    }

    private void mapRuns(Values values, int rows) throws IOException {
        for (int from = 0, to = 1; from < rows; from = to++) {
            while (to < rows && levels[to] == levels[from]) {
                to++;
            }
            mapRun(values, levels[from], to - from);
        }
    }

    private void mapRun(Values values, int level, int rows) throws IOException {
        if (level == 1) {
            values.map(rows);
        } else {
            plain.addNulls(rows, line);
        }
        line += rows;
    }

    private Values values(Encoding encoding, ByteBuffer page, int rows) throws IOException {
        if (encoding.usesDictionary()) {
            // A page that has only nulls may lack even the bit width.
            int width = page.hasRemaining() ? page.get() : 0;
            Hybrid runs = new Hybrid(page, width);
            return count -> countIds(runs, count);
        }
        if (encoding == Encoding.PLAIN && column.isBytes()) {
            return new Strings(page);
        }
        if (encoding == Encoding.PLAIN && column.wholeBytes() > 0) {
            return new Wholes(page);
        }
        ValuesReader reader = encoding.getValuesReader(column.descriptor(), ValuesType.VALUES);
        reader.initFromPage(rows, ByteBufferInputStream.wrap(page));
        return count -> takeDecoded(reader, count);
    }

    private void takeDecoded(ValuesReader values, int count) {
        for (int row = 0; row < count; row++) {
            switch (column.wholeBytes()) {
                case Long.BYTES -> plain.addWhole(values.readLong(), line + row);
                case Integer.BYTES -> plain.addWhole(values.readInteger(), line + row);
                default -> plain.addCopy(column.spellNext(values), line + row);
            }
        }
    }

    private void countIds(Hybrid runs, int count) throws IOException {
        runs.next(ids, count);
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            if (singly[id]) {
                plain.addCopy(dictionary[id], line + row);
            } else {
                counts[id]++;
            }
        }
    }

    private final class Wholes implements Values {
        private final ByteBuffer page;

        Wholes(ByteBuffer page) {
            this.page = page.order(ByteOrder.LITTLE_ENDIAN);
        }

        @Override
        public void map(int count) {
            for (int row = 0; row < count; row++) {
                plain.addWhole(column.wholeBytes() == Long.BYTES ? page.getLong() : page.getInt(), line + row);
            }
        }
    }

    /** Reads plain strings, each of which follows its four-byte length. */
    private final class Strings implements Values {
        private final byte[] bytes;
        private final int end;
        private int next;

        Strings(ByteBuffer page) {
            next = page.arrayOffset() + page.position();
            bytes = page.array();
            end = next + page.remaining();
            plain.startIn(bytes);
        }

        @Override
        public void map(int count) throws IOException {
            if (plain.room() < count) {
                plain.flush();
            }
            if (!take(count)) {
                plain.flush();
                throw new IOException("a page is damaged");
            }
        }

        private boolean take(int count) {
            int at = next;
            for (int row = 0; row < count; row++) {
                int length = (int) Words.at(bytes, at);
                at += Integer.BYTES;
                if ((length | (end - at) | (end - at - length)) < 0) {
                    return false;
                }
                plain.add(at, length, Row.NULL, line + row);
                at += length;
            }
            next = at;
            return true;
        }
    }
}
