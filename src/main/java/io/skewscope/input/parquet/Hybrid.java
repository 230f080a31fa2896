package io.skewscope.input.parquet;

import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.bytes.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes Parquet's hybrid of run-length and bit-packed encoding, a batch at a time. */
final class Hybrid {
    private final byte[] bytes;
    private final int end;
    private final int width;

    // These fields describe the current run.
    private int runStart;
    private int runEnd;
    private boolean isPacked;
    private long size;
    private long taken;

    /** Creates a decoder for the buffer's remaining bytes. */
    Hybrid(ByteBuffer runs, int width) throws IOException {
        if (width < 0 || width > Integer.SIZE) {
            throw new IOException("a page is damaged");
        }
        this.width = width;
        runEnd = runs.arrayOffset() + runs.position();
        bytes = runs.array();
        end = runEnd + runs.remaining();
    }

    /** Decodes the next {@code count} values into the start of the array. */
    void next(int[] values, int count) throws IOException {
        for (int filled = 0; filled < count; ) {
            if (taken == size) {
                startRun();
            }
            int more = (int) Math.min(size - taken, count - filled);
            if (isPacked) {
                unpack(values, filled, more);
            } else {
                Arrays.fill(values, filled, filled + more, (int) KeyHash.word(bytes, runStart, runEnd - runStart));
            }
            taken += more;
            filled += more;
        }
    }

    /** Reads the next run's header. As in the Parquet library, a bit-packed run may end before its padding. */
    private void startRun() throws IOException {
        int header = 0;
        runStart = runEnd;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            if (runStart >= end) {
                throw new IOException("a page is damaged");
            }
            next = bytes[runStart++] & 0xff;
            header |= (next & 0x7f) << shift;
        }
        isPacked = (header & 1) == 1;
        size = isPacked ? 8L * (header >>> 1) : header >>> 1;
        taken = 0;
        runEnd = runStart + (isPacked ? (int) Math.min(end - runStart, size * width / 8) : (width + 7) / 8);
        if (size == 0 || runEnd > end) {
            throw new IOException("a page is damaged");
        }
    }

    private void unpack(int[] values, int first, int count) throws IOException {
        if ((taken + count) * width > 8L * (runEnd - runStart)) {
            throw new IOException("a page is damaged");
        }
        long mask = (1L << width) - 1;
        for (int value = 0; value < count; value++) {
            long bit = (taken + value) * width;
            int at = runStart + (int) (bit >>> 3);
            long word = at <= runEnd - Long.BYTES ? Words.at(bytes, at) : KeyHash.word(bytes, at, runEnd - at);
            values[first + value] = (int) ((word >>> (bit & 7)) & mask);
        }
    }
}
