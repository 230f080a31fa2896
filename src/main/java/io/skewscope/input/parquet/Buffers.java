package io.skewscope.input.parquet;

import io.skewscope.input.row.Chunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Arrays that are used again, since a fresh one for each page costs more time than counting it. */
final class Buffers {
    static final Buffers NEVER_REUSED = new Buffers();

    private final List<byte[]> idle = new ArrayList<>();

    /** The smallest that fits, with a chunk's padding and whatever it held before. A new one takes the place of one that is too small. */
    synchronized byte[] take(int size) {
        for (int at = 0; at < idle.size(); at++) {
            if (idle.get(at).length - Chunk.PADDING >= size) {
                return idle.remove(at);
            }
        }
        if (!idle.isEmpty()) {
            idle.remove(0);
        }
        return new byte[size + size / 16 + Chunk.PADDING];
    }

    /** Takes them back, and empties their list. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void release(List<byte[]> arrays) {
        if (this != NEVER_REUSED) {
            idle.addAll(arrays);
            idle.sort(Comparator.comparingInt(each -> each.length));
        }
        arrays.clear();
    }
}
