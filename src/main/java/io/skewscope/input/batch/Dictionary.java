package io.skewscope.input.batch;

import io.skewscope.key.Key;
import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.count.KeyBatch;
import java.util.Arrays;
import java.util.function.LongFunction;

/**
 * Values by their ids, as text in one array. It is a file's own dictionary, or one that grows with the distinct numbers
 * of a typed column, so that each is spelled once.
 */
public final class Dictionary {
    /** A dictionary of numbers is replaced once it has this many, which keeps it to a few megabytes. */
    private static final int MOST_NUMBERS = 120_000;

    byte[] bytes = new byte[KeyBatch.PADDING];

    /** Entry n lies from {@code starts[n]} up to {@code starts[n + 1]}. */
    int[] starts = new int[2];

    private int size;
    private long[] numbers = new long[0];

    /** Each slot has the id of a number plus one, or 0. There are four times as many slots as numbers. */
    private int[] slots = new int[0];

    private int shift;

    public int size() {
        return size;
    }

    public Key get(int id) {
        return new Key(bytes, starts[id], starts[id + 1] - starts[id]);
    }

    public void add(Key text) {
        int end = Math.addExact(starts[size], text.length());
        if (end > bytes.length - KeyBatch.PADDING) {
            bytes = Arrays.copyOf(bytes, Math.max(end + KeyBatch.PADDING, bytes.length + bytes.length / 2));
        }
        System.arraycopy(text.array(), text.offset(), bytes, starts[size], text.length());
        starts = size + 2 > starts.length ? Arrays.copyOf(starts, 2 * starts.length) : starts;
        starts[++size] = end;
    }

    boolean isFull() {
        return size > MOST_NUMBERS;
    }

    /** Finds the ids of numbers, and spells those that are new. */
    void findAll(long[] wanted, int count, LongFunction<Key> spelling, int[] ids) {
        if (size + count > numbers.length) {
            grow();
        }
        // The first loop only loads, so that its cache misses overlap.
        for (int row = 0; row < count; row++) {
            ids[row] = slots[slotOf(wanted[row])] - 1;
        }
        for (int row = 0; row < count; row++) {
            if (ids[row] < 0 || numbers[ids[row]] != wanted[row]) {
                ids[row] = find(wanted[row], spelling);
            }
        }
    }

    private int slotOf(long number) {
        return (int) (KeyHash.mix(number, 0, KeyBatch.SEED) >>> shift);
    }

    private int find(long number, LongFunction<Key> spelling) {
        int slot = probe(number);
        if (slots[slot] == 0) {
            add(spelling.apply(number));
            numbers[size - 1] = number;
            slots[slot] = size;
        }
        return slots[slot] - 1;
    }

    private int probe(long number) {
        int slot = slotOf(number);
        while (slots[slot] != 0 && numbers[slots[slot] - 1] != number) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void grow() {
        numbers = Arrays.copyOf(numbers, Math.max(2 * KeyBatch.CAPACITY, 4 * numbers.length));
        slots = new int[4 * numbers.length];
        shift = Long.numberOfLeadingZeros(slots.length - 1);
        for (int id = 0; id < size; id++) {
            slots[probe(numbers[id])] = id + 1;
        }
    }
}
