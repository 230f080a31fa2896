package io.skewscope.key.count;

import io.skewscope.key.Key;
import io.skewscope.key.count.BlockStore.Block;
import java.util.Iterator;
import java.util.List;

/** Walks over the entries that an {@link EntryWriter} packed. */
final class EntryReader {
    byte[] array = new byte[0];
    int keyOffset;
    int keyLength;
    long records;
    long valueBytes;

    private final BlockStore store;
    private final Iterator<Block> blocks;
    private Key key = Key.of(array);
    private int at;
    private int end;

    EntryReader(BlockStore store, List<Block> blocks) {
        this.store = store;
        this.blocks = blocks.iterator();
    }

    boolean next() {
        if (at == end && !nextBlock()) {
            return false;
        }
        read();
        return true;
    }

    /** Fills and digests the batch, and says whether it holds anything. */
    boolean next(KeyBatch batch) {
        if (at == end && !nextBlock()) {
            return false;
        }
        batch.array = array;
        fill(batch);
        batch.digest();
        return true;
    }

    private void fill(KeyBatch batch) {
        int size = 0;
        for (; size < KeyBatch.CAPACITY && at < end; size++) {
            read();
            batch.offsets[size] = keyOffset;
            batch.lengths[size] = keyLength;
            batch.records[size] = records;
            batch.valueBytes[size] = valueBytes;
        }
        batch.size = size;
    }

    private boolean nextBlock() {
        if (!blocks.hasNext()) {
            return false;
        }
        Block block = blocks.next();
        HeapPages.Place place = store.read(block);
        array = place.array();
        key = Key.of(array);
        at = place.offset();
        end = at + block.length;
        return true;
    }

    private void read() {
        keyLength = (int) number();
        keyOffset = at;
        at += keyLength;
        records = number();
        valueBytes = number();
    }

    /** Good until the next entry. */
    Key key() {
        return key.movedTo(array, keyOffset, keyLength);
    }

    private long number() {
        long number = array[at++];
        return number >= 0 ? number : longNumber(number & 0x7f);
    }

    private long longNumber(long lowBits) {
        long number = lowBits;
        for (int shift = 7; ; shift += 7) {
            long next = array[at++];
            number |= (next & 0x7f) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }
}
