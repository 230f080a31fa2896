package io.skewscope.key.count;

import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import java.util.function.Consumer;

/** One thread's door into a {@link KeyCounter}. It adds up repeats in a table of its own before sharing them. */
public final class Tally {
    /** A table that filled with fewer hits than this for each key is not worth its cache misses. */
    private static final double USEFUL_ADDS_PER_KEY = 1.25;
    /** After such a fill, this many tables' worth of keys go straight to the shards before it is tried again. */
    private static final int FILLS_BYPASSED = 64;

    /** A longer key would only grow the table's arena for good. */
    private static final int LONGEST_IN_TABLE = 64 << 10;

    private final KeyTable table;
    private final EntryWriter[] shards;
    private final long scatter;

    /** Copies of the keys that came one by one. */
    private final Gatherer waiting = new Gatherer(this::addAll);

    private long addsThisFill;
    private long addsToBypass;
    private boolean hasShared;

    /** Of those that came one by one. */
    boolean hasPackedKeys;

    Tally(KeyTable table, EntryWriter[] shards, long scatter) {
        this.table = table;
        this.shards = shards;
        this.scatter = scatter;
    }

    public void add(byte[] array, int offset, int length, long records, long valueBytes) {
        hasPackedKeys |= !Cells.packsAsItself(array, offset, length);
        waiting.add(array, offset, length, records, valueBytes);
    }

    public void add(Key key, long records, long valueBytes) {
        add(key.array(), key.offset(), key.length(), records, valueBytes);
    }

    /** The batch has been digested. */
    public void addAll(KeyBatch batch) {
        if (addsToBypass > 0 || batch.longest > LONGEST_IN_TABLE) {
            addsToBypass -= batch.size;
            share(batch);
            return;
        }
        table.addAll(batch);
        addsThisFill += batch.size;
        if (table.isFull()) {
            addsToBypass = addsThisFill < USEFUL_ADDS_PER_KEY * table.size() ? FILLS_BYPASSED * addsThisFill : 0;
            addsThisFill = 0;
            table.drainTo(this::share);
        }
    }

    private void share(KeyBatch batch) {
        hasShared = true;
        for (int key = 0; key < batch.size; key++) {
            shards[KeyBatch.scattered(batch.hashes[key], scatter) & (shards.length - 1)].add(batch, key);
        }
    }

    void flush() {
        waiting.flush();
        table.drainTo(this::share);
        for (EntryWriter shard : shards) {
            shard.flush();
        }
    }

    /** Whether every key that it was given is still in its own table. */
    boolean holdsAll() {
        waiting.flush();
        return !hasShared;
    }

    /** Moves its table's entries. */
    void drainTo(Consumer<KeyBatch> sink) {
        table.drainTo(sink);
    }
}
