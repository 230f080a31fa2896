package io.skewscope.input.json;

import io.skewscope.key.bytes.Words;
import org.jspecify.annotations.Nullable;

/**
 * The bytes around the values of one model line: its names and punctuation. The next line nearly always repeats them,
 * so they need no parsing there.
 */
final class LineShape {
    /** A line with more values than this is not used as a model. */
    private static final int MOST_VALUES = 4096;

    private final byte[] bytes;

    /** The gap before the first value. The list of gaps is reused for each model line. */
    final Gap first = new Gap();

    /** The gap after the last value, or null while there is no model line. */
    @Nullable
    Gap last;

    private Gap open = first;
    private int values;

    /** The bytes before a value, or after the last value. */
    static final class Gap {
        /** The gap's offset in the model line's array. */
        private int start;

        private int length;

        // These hold the gap's first and last eight bytes, which may overlap, and a mask of the bytes within the gap.
        private long head;
        private long mask;
        private long tail;
        private int tailOffset;

        /** The cell that receives the value after this gap, or -1 if that value is not selected. */
        int cell;

        @Nullable
        Gap next;

        /**
         * Returns the gap's end if it occurs at {@code from}, and otherwise {@link JsonScalars#DOUBT}. No gap contains
         * a line end, so no match runs past the data.
         */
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
