package io.skewscope.input.json;

import io.skewscope.key.bytes.Words;
import org.jspecify.annotations.Nullable;

/** The bytes around the values of one line: its names and punctuation. The next line nearly always has the same, which then need no parsing. */
final class LineShape {
    /** A line with more has no model. */
    private static final int MOST_VALUES = 4096;

    private final byte[] bytes;

    /** The one before the first value. The chain is used again for each model. */
    final Gap first = new Gap();

    /** The one after the last value; null while there is no model. */
    @Nullable
    Gap last;

    private Gap open = first;
    private int values;

    /** What stands before a value, or after the last. */
    static final class Gap {
        /** Where the model line has it. */
        private int start;

        private int length;

        // Its first and last word, which may overlap, and the bytes of them that are its own.
        private long head;
        private long mask;
        private long tail;
        private int tailOffset;

        /** The cell that the value after it is selected as, or -1. */
        int cell;

        @Nullable
        Gap next;

        /** Where it ends, if it starts there; otherwise a doubt. No gap holds a line end, so no match runs past the data. */
        int after(byte[] bytes, int from) {
            if (length > 2 * Long.BYTES && !startsAt(bytes, from)) {
                return JsonScalars.DOUBT;
            }
            long differences = (Words.at(bytes, from) ^ head) | (Words.at(bytes, from + tailOffset) ^ tail);
            return (differences & mask) == 0 ? from + length : JsonScalars.DOUBT;
        }

        private boolean startsAt(byte[] bytes, int from) {
            for (int at = 0; at < tailOffset; at += Long.BYTES) {
                if (Words.at(bytes, from + at) != Words.at(bytes, start + at)) {
                    return false;
                }
            }
            return true;
        }

        private void endAt(byte[] bytes, int end) {
            length = end - start;
            tailOffset = Math.max(0, length - Long.BYTES);
            head = Words.at(bytes, start);
            tail = Words.at(bytes, start + tailOffset);
            mask = -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - length));
        }
    }

    LineShape(byte[] bytes) {
        this.bytes = bytes;
    }

    void startModel(int lineStart) {
        last = null;
        open = first;
        values = 0;
        first.start = lineStart;
    }

    void note(int from, int to, int cell) {
        if (++values > MOST_VALUES) {
            return;
        }
        open.endAt(bytes, from);
        open.cell = cell;
        if (open.next == null) {
            open.next = new Gap();
        }
        open = open.next;
        open.start = to;
    }

    void endModel(int lineEnd) {
        open.endAt(bytes, lineEnd);
        last = values > MOST_VALUES ? null : open;
    }
}
