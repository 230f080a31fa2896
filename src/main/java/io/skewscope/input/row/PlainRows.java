package io.skewscope.input.row;

import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import io.skewscope.key.bytes.Digits;
import io.skewscope.key.bytes.Words;
import io.skewscope.key.count.KeyBatch;
import io.skewscope.key.count.Tally;
import java.util.Arrays;

/**
 * The fast path of a {@link RowMapper} that only counts one cell. A reader adds the position of each row's key, and the
 * rows are mapped in batches. The reader must call {@link #flush} before the keys' array changes, and before it maps a
 * later row in any other way.
 */
public final class PlainRows {
    private final RowMapper mapper;
    private final KeyCells keyCells;
    private final Tally tally;
    private final long valueSize;
    private final boolean takesNull;
    private final KeyBatch keys = new KeyBatch();
    private final int[] rowLengths = new int[KeyBatch.CAPACITY];
    private final long[] lines = new long[KeyBatch.CAPACITY];
    private byte[] copies = new byte[16 << 10];
    private int copied;

    PlainRows(RowMapper mapper, KeyCells keyCells, Tally tally, long valueSize) {
        this.mapper = mapper;
        this.keyCells = keyCells;
        this.tally = tally;
        this.valueSize = valueSize;
        takesNull = keyCells.isClean(keys.array, 0, Row.NULL);
        Arrays.fill(keys.records, 1);
    }

    /** Sets the array that holds the next rows. The array must end in {@link Chunk#PADDING} spare bytes. */
    public void startIn(byte[] array) {
        keys.array = array;
        keys.size = 0;
    }

    /** Returns how many more rows can be added before {@link #flush} must be called. */
    public int room() {
        return KeyBatch.CAPACITY - keys.size;
    }

    /** Adds a row by the position of its key. If the row is not text, {@code rowLength} is {@link Row#NULL}. */
    public void add(int keyOffset, int keyLength, int rowLength, long line) {
        int row = keys.size++;
        keys.offsets[row] = keyOffset;
        keys.lengths[row] = keyLength;
        rowLengths[row] = rowLength;
        lines[row] = line;
    }

    /**
     * Adds a row that is not text, and flushes as needed. The key is copied, so its array may change or lack padding.
     */
    public void addCopy(Key key, long line) {
        int at = reserve(key.length());
        Words.copy(key.array(), key.offset(), copies, at, key.length());
        add(at, key.length(), Row.NULL, line);
    }

    /** Adds a row as {@link #addCopy} does, with the number's digits as its key. */
    public void addWhole(long number, long line) {
        int end = reserve(Digits.ROOM) + Digits.ROOM;
        int start = Digits.writeBefore(number, copies, end);
        add(start, end - start, Row.NULL, line);
    }

    /** Adds consecutive rows that are not text and whose key is null. */
    public void addNulls(long rows, long firstLine) {
        if (takesNull) {
            mapper.mapAll(null, rows);
            return;
        }
        flush();
        mapper.row.set(0, null);
        mapper.row.set(mapper.row.whole, null);
        for (long row = 0; row < rows; row++) {
            mapper.map(firstLine + row);
        }
    }

    private int reserve(int length) {
        if (room() == 0 || keys.array != copies || length > copies.length - Chunk.PADDING - copied) {
            flush();
            copies = length > copies.length - Chunk.PADDING ? new byte[length + Chunk.PADDING] : copies;
            keys.array = copies;
            copied = 0;
        }
        copied += length;
        return copied - length;
    }

    public void flush() {
        if (keys.size > 0 && !(keys.digest() && keyCells.takesAnyText())) {
            mapSuspectRows();
        }
        if (keys.size > 0) {
            weigh();
            tally.addAll(keys);
        }
        keys.size = 0;
    }

    /** Removes from the batch the rows that may cause a warning or error, and maps each with its line number. */
    private void mapSuspectRows() {
        int rows = keys.size;
        keys.size = 0;
        for (int row = 0; row < rows; row++) {
            if (keyCells.isClean(keys.array, keys.offsets[row], keys.lengths[row])) {
                add(keys.offsets[row], keys.lengths[row], rowLengths[row], lines[row]);
            } else {
                mapper.row.set(0, keys.array, keys.offsets[row], keys.lengths[row]);
                mapper.row.set(mapper.row.whole, keys.array, 0, rowLengths[row]);
                mapper.map(lines[row]);
            }
        }
        if (keys.size < rows) {
            keys.digest();
        }
    }

    private void weigh() {
        if (rowLengths[0] == Row.NULL) {
            long each = RowMapper.withLength(valueSize);
            Arrays.fill(keys.valueBytes, 0, keys.size, Math.max(0, each));
            mapper.addMapped(keys.size, each == RowMapper.UNKNOWN ? each : each * keys.size);
        } else {
            weighText();
        }
    }

    private void weighText() {
        long allValueBytes = 0;
        long allText = 0;
        for (int row = 0; row < keys.size; row++) {
            int length = rowLengths[row];
            long size = valueSize == RowMapper.UNKNOWN ? Numbers.vintSize(length) + length : valueSize;
            keys.valueBytes[row] = Numbers.vintSize(size) + size;
            allValueBytes += keys.valueBytes[row];
            allText += length + 1;
        }
        mapper.addMapped(keys.size, allValueBytes);
        mapper.addDataBytes(allText);
    }
}
