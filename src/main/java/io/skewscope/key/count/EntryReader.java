package io.skewscope.key.count;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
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

    /** Fills and digests the batch, or returns false if no entries are left. */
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

    /** Passes all remaining entries to the visitor. */
    void forEach(KeyVisitor visitor) {
        while (at < end || nextBlock()) {
            visitBlock(visitor);
        }
    }

    private void visitBlock(KeyVisitor visitor) {
        while (at < end) {
            read();
            visitor.visit(key(), records, valueBytes);
        }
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
        byte[] bytes = array;
        int length = bytes[at];
        int sums = at + 1 + length;
        // Where keys are many, each of the three numbers is nearly always one byte.
        if (length < 0 || (bytes[sums] | bytes[sums + 1]) < 0) {
            readLarge();
            return;
        }
        keyOffset = at + 1;
        keyLength = length;
        records = bytes[sums];
        valueBytes = bytes[sums + 1];
        at = sums + 2;
    }

    private void readLarge() {
        keyLength = (int) number();
        keyOffset = at;
        at += keyLength;
        records = number();
        valueBytes = number();
    }

    /** Returns the current key, which is valid until the next entry is read. */
    Key key() {
        return key.movedTo(array, keyOffset, keyLength);
    }

    private long number() {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            long next = array[at++];
            number |= (next & 0x7f) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }
}
