package io.skewscope.input;

import java.util.Arrays;

/** A reused buffer that holds whole records. */
final class Chunk {
    /** Room for a sentinel, and for reading eight bytes at a time past it. */
    static final int PADDING = 16;

    byte[] bytes = new byte[PADDING];
    int length;

    static Chunk of(byte[] records) {
        Chunk chunk = new Chunk();
        chunk.bytes = Arrays.copyOf(records, records.length + PADDING);
        chunk.length = records.length;
        return chunk;
    }

    void reserve(int capacity) {
        if (bytes.length < capacity + PADDING) {
            bytes = Arrays.copyOf(bytes, capacity + PADDING);
        }
    }
}
