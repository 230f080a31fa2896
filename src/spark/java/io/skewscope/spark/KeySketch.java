package io.skewscope.spark;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counts the frequent keys of a stream in bounded memory, by the method of Misra and Gries. When the table is full, the
 * median is taken off every key's credit, and the keys that have none left are dropped.
 *
 * <p>A key's records are counted exactly from when it last entered the table, so they are never too many. The true
 * number is at most its credit plus all that was ever taken off. For example, if 3 was taken off before a key entered
 * and it then came 500 times, it has 500 to 503 records. A key that is frequent throughout is never dropped.
 */
final class KeySketch implements Serializable {
    /** The most entries. With their index they take 1.1 MB. */
    static final int CAPACITY = 24_576;

    private static final long serialVersionUID = 1;
    private static final int FIRST_CAPACITY = 96;
    private static final int SAMPLED_CREDITS = 255;

    /** A key with one byte in this many is kept however few its records are, as a collected list must be. */
    private static final int BYTE_SHARE = 2048;

    /** An entry's four numbers lie together, so that a row touches one cache line. */
    private static final int FINGERPRINT = 0, RECORDS = 1, BYTES = 2, CREDIT = 3, STRIDE = 4;

    private long[] numbers = new long[STRIDE * FIRST_CAPACITY];
    private int[] hashes = new int[FIRST_CAPACITY];
    private @Nullable String[] @Nullable [] names = new String[FIRST_CAPACITY][];
    private int size;
    private long takenOff;
    private long allBytes;

    /** Each slot has an entry's number plus one, or 0. Entries are only ever added to a sketch of this JVM. */
    private transient char[] index = new char[slotsFor(FIRST_CAPACITY)];

    static long mix(long bits) {
        long mixed = (bits ^ bits >>> 32) * 0xD6E8FEB86659FD93L;
        return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    }

    private static int slotsFor(int capacity) {
        return 4 * Integer.highestOneBit(capacity);
    }

    /** Counts one record, and returns its key's entry, which is valid until the next change. */
    int add(long fingerprint, int hash, long bytes) {
        return add(fingerprint, hash, 1, bytes, 1);
    }

    private int add(long fingerprint, int hash, long records, long bytes, long credit) {
        if (size == hashes.length) {
            makeRoom();
        }
        int slot = slotOf(fingerprint);
        if (index[slot] == 0) {
            Arrays.fill(numbers, STRIDE * size, STRIDE * (size + 1), 0);
            numbers[STRIDE * size + FINGERPRINT] = fingerprint;
            hashes[size] = hash;
            index[slot] = (char) ++size;
        }
        int entry = index[slot] - 1;
        numbers[STRIDE * entry + RECORDS] += records;
        numbers[STRIDE * entry + BYTES] += bytes;
        numbers[STRIDE * entry + CREDIT] += credit;
        allBytes += bytes;
        return entry;
    }

    private int slotOf(long fingerprint) {
        int mask = index.length - 1;
        int slot = (int) (fingerprint >>> 40) & mask;
        while (index[slot] != 0 && fingerprint(index[slot] - 1) != fingerprint) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void makeRoom() {
        if (size < CAPACITY) {
            resize(Math.min(CAPACITY, 2 * size));
        } else {
            takeOff(medianCredit());
        }
        index = new char[slotsFor(hashes.length)];
        for (int entry = 0; entry < size; entry++) {
            index[slotOf(fingerprint(entry))] = (char) (entry + 1);
        }
    }

    private void resize(int capacity) {
        numbers = Arrays.copyOf(numbers, STRIDE * capacity);
        hashes = Arrays.copyOf(hashes, capacity);
        names = Arrays.copyOf(names, capacity);
    }

    private long medianCredit() {
        long[] sample = new long[SAMPLED_CREDITS];
        Arrays.setAll(sample, at -> numbers[STRIDE * (at * size / SAMPLED_CREDITS) + CREDIT]);
        Arrays.sort(sample);
        return Math.max(1, sample[SAMPLED_CREDITS / 2]);
    }

    private void takeOff(long amount) {
        int kept = 0;
        for (int entry = 0; entry < size; entry++) {
            long left = numbers[STRIDE * entry + CREDIT] - amount;
            if (left > 0 || bytes(entry) > allBytes / BYTE_SHARE) {
                System.arraycopy(numbers, STRIDE * entry, numbers, STRIDE * kept, STRIDE);
                numbers[STRIDE * kept + CREDIT] = Math.max(0, left);
                hashes[kept] = hashes[entry];
                names[kept++] = names[entry];
            }
        }
        Arrays.fill(names, kept, size, null);
        size = kept;
        takenOff += amount;
    }

    /** Drops the keys with no more credit than {@code light}, and more until few are left. Nothing can be added later. */
    void shrink(long light, int mostEntries) {
        takeOff(light);
        while (size > mostEntries + BYTE_SHARE) {
            takeOff(medianCredit());
        }
        resize(size);
    }

    void addAll(KeySketch other) {
        for (int entry = 0; entry < other.size; entry++) {
            int own = add(
                    other.fingerprint(entry),
                    other.hash(entry),
                    other.records(entry),
                    other.bytes(entry),
                    other.numbers[STRIDE * entry + CREDIT]);
            names[own] = names[own] == null ? other.names[entry] : names[own];
        }
        takenOff += other.takenOff;
    }

    int size() {
        return size;
    }

    long fingerprint(int entry) {
        return numbers[STRIDE * entry + FINGERPRINT];
    }

    int hash(int entry) {
        return hashes[entry];
    }

    long records(int entry) {
        return numbers[STRIDE * entry + RECORDS];
    }

    long bytes(int entry) {
        return numbers[STRIDE * entry + BYTES];
    }

    /** Returns the most records of the key that can have gone uncounted. */
    long mostMissed(int entry) {
        return numbers[STRIDE * entry + CREDIT] + takenOff - records(entry);
    }

    @Nullable
    String @Nullable [] name(int entry) {
        return names[entry];
    }

    void name(int entry, @Nullable String @Nullable [] columns) {
        names[entry] = columns;
    }
}
