package io.skewscope.input.row;

import io.skewscope.base.text.TypedNumbers;
import io.skewscope.input.batch.BatchKeys;
import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.key.Numbers;
import io.skewscope.key.bytes.Digits;
import io.skewscope.key.count.KeyCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a {@link RowBatch} in a few short loops, whatever the format and the key. A row that may cause a warning or an
 * error goes to the {@link RowMapper} singly, and so does every row if the records are not just counted.
 */
final class BatchMapper {
    /** Larger figures are left to the mapper, so that no sum of a batch can overflow. */
    private static final int MOST_DIGITS = 9;

    private final RowMapper mapper;
    private final int keyCells;
    private final List<KeyCounter> counters;
    private final List<BatchKeys> keys = new ArrayList<>();
    private final long[] records = new long[RowBatch.CAPACITY];
    private final long[] valueBytes = new long[RowBatch.CAPACITY];

    /** The records are counted into these counters, or mapped singly if there are none. */
    BatchMapper(RowMapper mapper, int keyCells, List<KeyCounter> counters) {
        this.mapper = mapper;
        this.keyCells = keyCells;
        this.counters = counters;
        Arrays.fill(records, 1);
    }

    /** A reader may never fill a batch, so the tallies are made for the first. */
    private void makeKeys() {
        for (KeyCounter counter : counters) {
            keys.add(
                    counters.size() == 1
                            ? new BatchKeys(
                                    IntStream.range(0, keyCells).toArray(),
                                    counter.newTally(),
                                    new BatchKeys.Check(
                                            row -> mapper.keyCells.areClean(mapper.batch, row),
                                            !mapper.keyCells.hasTypes))
                            : new BatchKeys(
                                    new int[] {keys.size()},
                                    counter.newTally(),
                                    new BatchKeys.Check(row -> true, true)));
        }
    }

    void map(RowBatch batch) {
        for (int from = 0; from < batch.size; ) {
            int to = counters.isEmpty() || mapper.isNearALimit()
                    ? from
                    : mapper.hasGroups() ? weighGroups(batch, from) : weighRecords(batch);
            if (to > from) {
                count(batch, from, to);
            }
            if (to < batch.size) {
                load(batch, to);
                mapper.map(batch.lines[to]);
            }
            from = to + 1;
        }
    }

    private void load(RowBatch batch, int row) {
        for (int cell = 0; cell <= batch.cells.length; cell++) {
            Column column = cell < batch.cells.length ? batch.cells[cell] : batch.text;
            byte[] array = column.resolve(row, row + 1);
            mapper.row.set(
                    cell,
                    array,
                    column.offsets[row],
                    cell < batch.cells.length || batch.isText ? column.lengths[row] : Row.NULL);
        }
    }

    private @Nullable Column values(RowBatch batch) {
        Column values = mapper.valueCell < batch.cells.length
                ? batch.cells[mapper.valueCell]
                : batch.isText && !mapper.hasGroups() ? batch.text : null;
        if (values != null) {
            values.resolve(0, batch.size);
        }
        return values;
    }

    /** Weighs rows that are one record each. */
    private int weighRecords(RowBatch batch) {
        Column values = mapper.valueSize == RowMapper.UNKNOWN ? values(batch) : null;
        if (values == null) {
            Arrays.fill(valueBytes, Math.max(0, RowMapper.withLength(mapper.valueSize)));
        } else {
            for (int row = 0; row < batch.size; row++) {
                valueBytes[row] = RowMapper.sizeOfText(values.lengths[row]);
            }
        }
        return batch.size;
    }

    /** Weighs rows that state their records or their bytes, and returns the first that it leaves to the mapper. */
    private int weighGroups(RowBatch batch, int from) {
        if (from == 0) {
            weighAllGroups(batch);
        }
        int to = from;
        while (to < batch.size && records[to] > 0 && valueBytes[to] >= 0 && mapper.totalRows.passes(records[to])) {
            to++;
        }
        return to;
    }

    /** Gives a row that can't be weighed here no records, or negative bytes. */
    private void weighAllGroups(RowBatch batch) {
        weighRecords(batch);
        if (mapper.countCell >= 0) {
            parse(batch.cells[mapper.countCell], batch.size, records);
        }
        if (mapper.bytesCell >= 0) {
            parse(batch.cells[mapper.bytesCell], batch.size, valueBytes);
        }
        for (int row = 0; row < batch.size; row++) {
            long count = Math.max(1, records[row]);
            long bytes = valueBytes[row];
            bytes = mapper.bytesCell < 0
                    ? count * bytes
                    : bytes < 0 ? bytes : bytes + count * Numbers.vintSize(bytes / count);
            valueBytes[row] = bytes > TypedNumbers.MAX_WHOLE ? -1 : bytes;
        }
    }

    private static void parse(Column column, int rows, long[] into) {
        byte[] array = column.resolve(0, rows);
        for (int row = 0; row < rows; row++) {
            into[row] = column.lengths[row] > MOST_DIGITS
                    ? -1
                    : Digits.parse(array, column.offsets[row], column.lengths[row]);
        }
    }

    private void count(RowBatch batch, int from, int to) {
        if (keys.isEmpty()) {
            makeKeys();
        }
        for (BatchKeys key : keys) {
            key.add(batch, from, to, records, valueBytes);
        }
        boolean isSized = mapper.valueSize != RowMapper.UNKNOWN
                || mapper.bytesCell >= 0
                || mapper.valueCell < batch.cells.length
                || (batch.isText && !mapper.hasGroups());
        BitSet refused = keys.get(0).refused;
        for (int first = from; first < to; ) {
            int end = refused.nextSetBit(first) < 0 ? to : refused.nextSetBit(first);
            addTotals(batch, first, end, isSized);
            if (end < to) {
                load(batch, end);
                mapper.mapWeighed(batch.lines[end], records[end], isSized ? valueBytes[end] : RowMapper.UNKNOWN);
            }
            first = end + 1;
        }
    }

    private void addTotals(RowBatch batch, int from, int to, boolean isSized) {
        long allRecords = 0;
        long allBytes = 0;
        long allText = 0;
        for (int row = from; row < to; row++) {
            allRecords += records[row];
            allBytes += valueBytes[row];
            allText += batch.text.lengths[row] + 1;
        }
        mapper.addMapped(allRecords, isSized || from == to ? allBytes : RowMapper.UNKNOWN);
        mapper.addDataBytes(mapper.hasGroups() ? allBytes : batch.isText ? allText : 0);
    }

    void finish() {
        keys.forEach(BatchKeys::finish);
    }
}
