package io.skewscope.key;

import io.skewscope.key.bytes.Words;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs a key's columns (cells) into bytes, keeping them apart and keeping null distinct from any text.
 *
 * <p>The usual key, one cell that is not null, is its own bytes. Any other starts with 0xFF, which UTF-8 never uses;
 * then each cell has a four-byte length, -1 for null, and its bytes.
 */
public final class Cells {
    public static final byte TAG = (byte) 0xff;

    private byte[] packed = new byte[64];
    private int used;

    /** Returns whether a key of this one cell is packed as the cell's own bytes. A length of -1 means null. */
    public static boolean packsAsItself(byte[] array, int offset, int length) {
        return length == 0 || (length > 0 && array[offset] != TAG);
    }

    public static boolean isOneCell(Key key) {
        return packsAsItself(key.array(), key.offset(), key.length());
    }

    public static Key pack(List<? extends @Nullable Key> cells) {
        Key only = cells.size() == 1 ? cells.get(0) : null;
        if (only != null && isOneCell(only)) {
            return only;
        }
        Cells packer = new Cells();
        for (int at = 0; at < cells.size(); at++) {
            Key cell = cells.get(at);
            Key bytes = cell == null ? Key.EMPTY : cell;
            packer.append(at, cells.size(), bytes.array(), bytes.offset(), cell == null ? -1 : bytes.length());
        }
        return new Key(packer.array(), 0, packer.length());
    }

    public static List<@Nullable Key> unpack(Key key) {
        List<@Nullable Key> cells = new ArrayList<>(2);
        if (isOneCell(key)) {
            cells.add(key);
            return cells;
        }
        ByteBuffer in = ByteBuffer.wrap(key.array(), key.offset() + 1, key.length() - 1);
        while (in.hasRemaining()) {
            int length = in.getInt();
            cells.add(length < 0 ? null : new Key(key.array(), in.position(), length));
            in.position(in.position() + Math.max(0, length));
        }
        return cells;
    }

    /** Empties this packer's own array, in which keys are packed one after another. */
    public void clear() {
        used = 0;
    }

    /** Appends a key's cell, which is number {@code cell} of {@code cells}. */
    public void append(int cell, int cells, byte[] array, int offset, int length) {
        int size = Math.max(0, length);
        // The writes below may run past the end of their data, so keep spare room.
        if (packed.length - used < size + 3 * Long.BYTES) {
            packed = Arrays.copyOf(packed, 2 * packed.length + size);
        }
        if (cells == 1 && packsAsItself(array, offset, length)) {
            Words.copy(array, offset, packed, used, size);
            used += size;
            return;
        }
        packed[used] = TAG;
        used = write(array, offset, length, packed, used + (cell == 0 ? 1 : 0));
    }

    /** Returns the bytes that a packed key has besides those of its cells. */
    public static int overhead(int cells) {
        return 1 + Integer.BYTES * cells;
    }

    /** Writes one cell of a packed key, and returns where it ends. Up to 16 bytes after that may be overwritten. */
    public static int write(byte[] array, int offset, int length, byte[] into, int at) {
        Words.put(into, at, Integer.reverseBytes(length));
        Words.copy(array, offset, into, at + Integer.BYTES, Math.max(0, length));
        return at + Integer.BYTES + Math.max(0, length);
    }

    public byte[] array() {
        return packed;
    }

    public int length() {
        return used;
    }
}
