package io.skewscope.input.row;

import java.util.Arrays;

/** A reused buffer that holds whole records. */
public final class Chunk {
    /** The spare bytes after the data leave room for a sentinel, and for reading eight bytes at a time past it. */
    public static final int PADDING = 16;

    public byte[] bytes = new byte[PADDING];
    public int length;

    public void reserve(int capacity) {
        if (bytes.length < capacity + PADDING) {
            bytes = Arrays.copyOf(bytes, capacity + PADDING);
        }
    }
}
