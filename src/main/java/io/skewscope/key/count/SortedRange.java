package io.skewscope.key.count;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.bytes.Prefixes;
import io.skewscope.key.bytes.Words;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Sorts one range of entries at a time, reusing its arrays. It compares a few bytes of the keys at a time, as numbers.
 */
final class SortedRange {
    private static final int RADIX_FROM = 200;
    private static final int MOST_DEPTH = 1024;

    private byte[] keys = new byte[1 << 12];
    private int[] starts = new int[1 << 8];
    private long[] figures = new long[2 * starts.length];

    /** Each element has some bytes of a key in its high bits, and the entry's number in its low bits. */
    private long[] order = new long[starts.length];

    private long[] spare = new long[starts.length];

    /** The bits needed for any entry's number, rounded up to whole bytes. */
    private int numberBits;

    private final int[] places = new int[1 << Byte.SIZE];

    void visit(EntryReader entries, KeyVisitor visitor) {
        int count = 0;
        while (entries.next()) {
            add(entries, count++);
        }
        numberBits = (Integer.SIZE - Integer.numberOfLeadingZeros(count | 1) + 7) & -Byte.SIZE;
        sort(0, count, 0);
        Key key = Key.of(keys);
        for (int at = 0; at < count; at++) {
            int entry = entry(order[at]);
            visitor.visit(
                    key.movedTo(keys, starts[entry], starts[entry + 1] - starts[entry]),
                    figures[2 * entry],
                    figures[2 * entry + 1]);
        }
    }

    private void add(EntryReader entry, int number) {
        if (number + 2 > starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            figures = Arrays.copyOf(figures, 2 * starts.length);
            order = Arrays.copyOf(order, starts.length);
            spare = new long[starts.length];
        }
        int end = starts[number] + entry.keyLength;
        if (end + 2 * Long.BYTES > keys.length) {
            keys = Arrays.copyOf(keys, 2 * (end + Long.BYTES));
        }
        Words.copy(entry.array, entry.keyOffset, keys, starts[number], entry.keyLength);
        starts[number + 1] = end;
        figures[2 * number] = entry.records;
        figures[2 * number + 1] = entry.valueBytes;
        order[number] = number;
    }

    private int entry(long prefixed) {
        return (int) (prefixed & ~(-1L << numberBits));
    }

    /** Sorts a span of entries whose keys share their first {@code agreed} bytes. */
    private void sort(int from, int to, int agreed) {
        int depth = agreed + Long.numberOfLeadingZeros(prefix(from, to, agreed)) / Byte.SIZE;
        if (depth > MOST_DEPTH || allEndBy(from, to, depth)) {
            compare(from, to);
            return;
        }
        long differing = prefix(from, to, depth);
        if (to - from < RADIX_FROM) {
            Arrays.sort(order, from, to);
        }
        for (int shift = numberBits; shift < Long.SIZE && to - from >= RADIX_FROM; shift += Byte.SIZE) {
            if (((differing >>> shift) & 0xff) != 0) {
                sortByByte(from, to, shift);
            }
        }
        sortTies(from, to, depth + (Long.SIZE - numberBits) / Byte.SIZE);
    }

    /**
     * Loads each key's bytes from {@code depth} on into {@code order}. Returns a mask of the bits in which they differ,
     * with all the bits of the entry's number set.
     */
    private long prefix(int from, int to, int depth) {
        long differing = ~(-1L << numberBits);
        for (int at = from; at < to; at++) {
            int entry = entry(order[at]);
            int start = starts[entry] + depth;
            order[at] = (Prefixes.of(keys, start, starts[entry + 1] - start) & (-1L << numberBits)) | entry;
            differing |= order[at] ^ order[from];
        }
        return differing;
    }

    private boolean allEndBy(int from, int to, int depth) {
        for (int at = from; at < to; at++) {
            if (starts[entry(order[at]) + 1] - starts[entry(order[at])] > depth) {
                return false;
            }
        }
        return true;
    }

    private void sortTies(int from, int to, int depth) {
        for (int start = from, end = from + 1; start < to; start = end++) {
            while (end < to && (order[end] ^ order[start]) >>> numberBits == 0) {
                end++;
            }
            if (end - start > 1) {
                sort(start, end, depth);
            }
        }
    }

    private void sortByByte(int from, int to, int shift) {
        Arrays.fill(places, 0);
        for (int at = from; at < to; at++) {
            places[digit(order[at], shift)]++;
        }
        for (int digit = 0, place = from; digit < places.length; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (int at = from; at < to; at++) {
            spare[places[digit(order[at], shift)]++] = order[at];
        }
        System.arraycopy(spare, from, order, from, to - from);
    }

    private static int digit(long prefixed, int shift) {
        return (int) ((prefixed ^ Long.MIN_VALUE) >>> shift) & 0xff;
    }

    /** Sorts by comparing whole keys, for keys that differ only in trailing zeros or after a very long prefix. */
    private void compare(int from, int to) {
        long[] sorted = Arrays.stream(order, from, to)
                .mapToObj(this::entry)
                .sorted(Comparator.comparing(entry -> new Key(keys, starts[entry], starts[entry + 1] - starts[entry])))
                .mapToLong(entry -> entry)
                .toArray();
        System.arraycopy(sorted, 0, order, from, sorted.length);
    }
}
