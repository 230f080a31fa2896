package io.skewscope.input.row;

import io.skewscope.base.error.BadRow;
import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.text.Shell;
import io.skewscope.input.batch.Column;
import io.skewscope.input.batch.RowBatch;
import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.KeyFormat;
import io.skewscope.key.KeyLabel;
import io.skewscope.key.KeyType;
import io.skewscope.key.bytes.Utf8;

/** Checks a row's key cells against their types, and packs them into one key. */
final class KeyCells {
    private final KeyFormat format;
    private final KeyType[] types;

    private final RowFindings findings;
    private final Cells packer = new Cells();
    final boolean hasTypes;

    KeyCells(KeyFormat format, RowFindings findings) {
        this.format = format;
        this.findings = findings;
        types = format.types().toArray(new KeyType[0]);
        hasTypes = format.types().stream().anyMatch(type -> !type.isText());
    }

    /** Returns whether a row's key is valid, so that {@link #spell} would give no warning or error. */
    boolean areClean(RowBatch batch, int row) {
        for (int cell = 0; cell < types.length; cell++) {
            Column column = batch.cells[cell];
            byte[] array = column.resolve(row, row + 1);
            int offset = column.offsets[row];
            if (!(types[cell].isBinary() || Utf8.isValid(array, offset, offset + column.lengths[row]))
                    || (hasTypes && !isUsable(types[cell], array, offset, column.lengths[row]))) {
                return false;
            }
        }
        return true;
    }

    /** Checks the row's key cells and stores them as the key of {@code record}. */
    void spell(Row row, long line, Row record) {

        if (hasTypes) {
            checkTypes(row);
        }
        for (int cell = 0; cell < types.length; cell++) {
            int offset = row.offsets[cell];
            if (!Utf8.isValid(row.arrays[cell], offset, offset + row.lengths[cell]) && !types[cell].isBinary()) {
                noteInvalid(row, cell, line);
            }
        }
        if (types.length == 1 && Cells.packsAsItself(row.arrays[0], row.offsets[0], row.lengths[0])) {
            record.set(KeyedRecord.KEY, row.arrays[0], row.offsets[0], row.lengths[0]);
        } else {
            pack(row, record);
        }
    }

    private void noteInvalid(Row row, int cell, long line) {
        Key key = new Key(row.arrays[cell], row.offsets[cell], row.lengths[cell]).copy();
        findings.add(
                RowFindings.Kind.NOT_UTF8, line, (place, rows) -> RowFindings.notUtf8(place, rows, key.toString()));
    }

    private void pack(Row row, Row record) {
        packer.clear();
        for (int cell = 0; cell < types.length; cell++) {
            packer.append(cell, types.length, row.arrays[cell], row.offsets[cell], row.lengths[cell]);
        }
        record.set(KeyedRecord.KEY, packer.array(), 0, packer.length());
    }

    /**
     * Returns whether the cell fits the type or is null. Short cells are tested for null first, since they often are
     * null and a failed parse is slow.
     */
    private boolean isUsable(KeyType type, byte[] array, int offset, int length) {
        return type.isText()
                || (length <= 2 && isNull(array, offset, length))
                || (length >= 0 && type.accepts(array, offset, length))
                || isNull(array, offset, length);
    }

    private boolean isNull(byte[] array, int offset, int length) {
        return format.takesAsNull(length == Row.NULL ? null : new Key(array, offset, length));
    }

    private void checkTypes(Row row) {
        for (int cell = 0; cell < types.length; cell++) {
            KeyType type = types[cell];
            if (!isUsable(type, row.arrays[cell], row.offsets[cell], row.lengths[cell])) {
                Key value = row.get(cell);
                if (value == null) {
                    throw new BadRow(
                            "the key is null, which the type %s can't be (see %s)", type.typeName(), Setting.KEY_TYPE);
                }
                String text = value.text();
                throw new BadRow(
                        "the key %s is not of the type %s (%s)",
                        row.quoted(cell),
                        type.typeName(),
                        KeyLabel.looksLikeNull(text) && format.takesAsNull(null)
                                ? Message.of(
                                        "if it stands for null, pass %s %s; otherwise see %s",
                                        Setting.NULL, Shell.word(text), Setting.KEY_TYPE)
                                : Setting.KEY_TYPE);
            }
        }
    }
}
