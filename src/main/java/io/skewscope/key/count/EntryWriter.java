package io.skewscope.key.count;

import io.skewscope.key.bytes.Words;
import io.skewscope.key.count.BlockStore.Block;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Packs entries into blocks: the key's length, the key, its records and its value bytes, with each number as a varint.
 * A 9-byte key that was seen once takes 12 bytes.
 */
final class EntryWriter {
    private static final int MOST_NUMBER_BYTES = 5 + 10 + 10;
    private static final int FIRST_BLOCK_BYTES = 256;
    private static final byte[] NO_BLOCK = new byte[0];

    private final BlockStore store;
    private final Consumer<Block> destination;
    private byte[] block = NO_BLOCK;
    private int used;

    EntryWriter(BlockStore store, Consumer<Block> destination) {
        this.store = store;
        this.destination = destination;
    }

    void add(byte[] array, int offset, int length, long records, long valueBytes) {
        if (block.length - used < length + MOST_NUMBER_BYTES) {
            makeRoom(length + MOST_NUMBER_BYTES);
        }
        byte[] out = block;
        int at = put(out, used, length);
        // The copy may overrun the key, into the room reserved for the numbers.
        Words.copy(array, offset, out, at, length);
        used = put(out, put(out, at + length, records), valueBytes);
        if (length > BlockStore.PAGE_BYTES) {
            // Flush now, so that hundreds of writers don't each keep a buffer the size of a long key.
            flush();
        }
    }

    /** Adds one key of a digested batch. */
    void add(KeyBatch batch, int key) {
        int length = batch.lengths[key];
        if (length > KeyBatch.SHORT_BYTES) {
            add(batch.array, batch.offsets[key], length, batch.records[key], batch.valueBytes[key]);
            return;
        }
        if (block.length - used < length + MOST_NUMBER_BYTES) {
            makeRoom(length + MOST_NUMBER_BYTES);
        }
        byte[] out = block;
        out[used] = (byte) length;
        Words.put(out, used + 1, batch.lows[key]);
        Words.put(out, used + 1 + Long.BYTES, batch.highs[key]);
        used = put(out, put(out, used + 1 + length, batch.records[key]), batch.valueBytes[key]);
    }

    /** Adds every key of a digested batch, and returns the sum of their records. */
    long addAll(KeyBatch batch) {
        long records = 0;
        for (int key = 0; key < batch.size; key++) {
            add(batch, key);
            records += batch.records[key];
        }
        return records;
    }

    /** A writer's first block starts small and grows, since hundreds of writers may hold a few keys each. */
    private void makeRoom(int needed) {
        if (used + needed <= BlockStore.PAGE_BYTES) {
            int size = Math.max(FIRST_BLOCK_BYTES, 2 * (used + needed));
            block = Arrays.copyOf(block, Math.min(size, BlockStore.PAGE_BYTES));
        } else {
            handOver();
            int size = Math.max(needed, BlockStore.PAGE_BYTES);
            block = block.length == size ? block : new byte[size];
        }
    }

    void flush() {
        handOver();
        block = NO_BLOCK;
    }

    private void handOver() {
        if (used > 0) {
            destination.accept(store.keep(block, used));
        }
        used = 0;
    }

    private static int put(byte[] out, int from, long number) {
        int at = from;
        long rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            out[at++] = (byte) (rest | 0x80);
        }
        out[at] = (byte) rest;
        return at + 1;
    }
}
