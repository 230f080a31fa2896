package io.skewscope.key.count;

import io.skewscope.key.bytes.Words;
import java.util.function.Consumer;

/** Collects single keys into digested batches. It copies each key, since the caller may reuse the array at once. */
final class Gatherer {
    private static final int ROOM_BYTES = 16 << 10;

    private final byte[] copies = new byte[ROOM_BYTES + KeyBatch.PADDING];
    private final KeyBatch batch = new KeyBatch();
    private final Consumer<KeyBatch> destination;
    private int used;

    Gatherer(Consumer<KeyBatch> destination) {
        this.destination = destination;
        batch.array = copies;
    }

    void add(byte[] array, int offset, int length, long records, long valueBytes) {
        if (batch.size == KeyBatch.CAPACITY || length > ROOM_BYTES - used) {
            flush();
        }
        int key = batch.size++;
        batch.lengths[key] = length;
        batch.records[key] = records;
        batch.valueBytes[key] = valueBytes;
        if (length > ROOM_BYTES) {
            batch.array = array;
            batch.offsets[key] = offset;
            flush();
        } else {
            Words.copy(array, offset, copies, used, length);
            batch.offsets[key] = used;
            used += length;
        }
    }

    void flush() {
        if (batch.size > 0) {
            batch.digest();
            destination.accept(batch);
        }
        batch.array = copies;
        batch.size = 0;
        used = 0;
    }
}
