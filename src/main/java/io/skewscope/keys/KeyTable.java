package io.skewscope.keys;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An open-addressing table from key bytes to two sums. This is the hot loop: a known key costs no allocation.
 *
 * <p>A slot is four longs: two for the key, then its records and value bytes. A key of up to 15 bytes lies in the slot
 * itself, with its length + 1 in the top byte, so that a look-up touches one cache line. For a longer key the slot
 * holds its hash and its place in an arena.
 */
final class KeyTable {
    /** Takes entries without wrapping their keys. */
    interface Sink {
        void add(byte[] array, int offset, int length, long records, long valueBytes);
    }

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SLOT_LONGS = 4;
    private static final int FIRST_SLOTS = 1 << 8;
    private static final int INLINE_BYTES = 15;
    private static final long IN_ARENA = Long.MIN_VALUE;
    private static final long ODD_A = 0x9e3779b97f4a7c15L;
    private static final long ODD_B = 0xc2b2ae3d27d4eb4fL;

    /** Random for each table: no input can be made to collide, and one table's order is no other's worst case. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final long maxBytes;
    private long[] slots = new long[FIRST_SLOTS * SLOT_LONGS];
    private byte[] arena = new byte[0];
    private int arenaUsed;
    private int size;
    private boolean full;

    KeyTable(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    int size() {
        return size;
    }

    /** Whether it must be emptied before another key is added. */
    boolean isFull() {
        return full;
    }

    void add(byte[] array, int offset, int length, long records, long valueBytes) {
        if (length > INLINE_BYTES) {
            addLong(array, offset, length, records, valueBytes);
            return;
        }
        long low = word(array, offset, Math.min(length, 8));
        long high = word(array, offset + 8, Math.max(length - 8, 0)) | (length + 1L) << 56;
        long[] table = slots;
        for (int slot = home(mix(low, high, seed), table); ; slot = (slot + SLOT_LONGS) & (table.length - 1)) {
            if (table[slot] == low && table[slot + 1] == high) {
                table[slot + 2] += records;
                table[slot + 3] += valueBytes;
                return;
            }
            if (table[slot + 1] == 0) {
                insert(slot, low, high, records, valueBytes);
                return;
            }
        }
    }

    private void addLong(byte[] array, int offset, int length, long records, long valueBytes) {
        long hash = hash(array, offset, length, seed);
        long[] table = slots;
        int slot = home(hash, table);
        for (; table[slot + 1] != 0; slot = (slot + SLOT_LONGS) & (table.length - 1)) {
            long place = table[slot + 1];
            if (table[slot] == hash
                    && place < 0
                    && Arrays.equals(
                            arena, (int) place, (int) place + arenaLength(place), array, offset, offset + length)) {
                table[slot + 2] += records;
                table[slot + 3] += valueBytes;
                return;
            }
        }
        if (arena.length - arenaUsed < length) {
            arena = Arrays.copyOf(arena, Math.max(2 * arenaUsed, arenaUsed + length));
        }
        System.arraycopy(array, offset, arena, arenaUsed, length);
        long place = IN_ARENA | (long) length << 32 | arenaUsed;
        arenaUsed += length;
        insert(slot, hash, place, records, valueBytes);
        full |= size > 1 && arenaUsed > maxBytes;
    }

    private void insert(int slot, long low, long high, long records, long valueBytes) {
        slots[slot] = low;
        slots[slot + 1] = high;
        slots[slot + 2] = records;
        slots[slot + 3] = valueBytes;
        if (++size >= slots.length / SLOT_LONGS / 2) {
            if (2L * slots.length * Long.BYTES > maxBytes) {
                full = true;
            } else {
                grow();
            }
        }
    }

    private void grow() {
        long[] old = slots;
        long[] table = new long[2 * old.length];
        for (int from = 0; from < old.length; from += SLOT_LONGS) {
            long high = old[from + 1];
            if (high != 0) {
                int slot = home(high < 0 ? old[from] : mix(old[from], high, seed), table);
                while (table[slot + 1] != 0) {
                    slot = (slot + SLOT_LONGS) & (table.length - 1);
                }
                System.arraycopy(old, from, table, slot, SLOT_LONGS);
            }
        }
        slots = table;
    }

    /** Hands over every entry and is then empty. */
    void drainTo(Sink sink) {
        byte[] inline = new byte[2 * Long.BYTES];
        long[] table = slots;
        for (int slot = 0; slot < table.length; slot += SLOT_LONGS) {
            long high = table[slot + 1];
            if (high > 0) {
                LONGS.set(inline, 0, table[slot]);
                LONGS.set(inline, 8, high);
                sink.add(inline, 0, (int) (high >>> 56) - 1, table[slot + 2], table[slot + 3]);
            } else if (high < 0) {
                sink.add(arena, (int) high, arenaLength(high), table[slot + 2], table[slot + 3]);
            }
        }
        clear();
    }

    void clear() {
        Arrays.fill(slots, 0);
        size = 0;
        arenaUsed = 0;
        full = false;
    }

    static long hash(byte[] array, int offset, int length, long seed) {
        long state = seed + length * ODD_B;
        int at = offset;
        int left = length;
        for (; left > 16; at += 16, left -= 16) {
            state = mix((long) LONGS.get(array, at), (long) LONGS.get(array, at + 8), state);
        }
        return mix(word(array, at, Math.min(left, 8)), word(array, at + 8, Math.max(left - 8, 0)), state);
    }

    private static long mix(long low, long high, long seed) {
        long left = low ^ seed ^ ODD_A;
        long right = high ^ (seed * ODD_A) ^ ODD_B;
        long folded = (Math.multiplyHigh(left, right) ^ (left * right)) * ODD_A;
        return folded ^ (folded >>> 32);
    }

    /** Up to eight bytes, the first lowest. */
    private static long word(byte[] array, int offset, int length) {
        if (offset <= array.length - Long.BYTES) {
            // Shifted in two halves, since Java takes a shift of 64 for none.
            return (long) LONGS.get(array, offset) & ~(-1L << (4 * length) << (4 * length));
        }
        long word = 0;
        for (int at = length - 1; at >= 0; at--) {
            word = word << 8 | (array[offset + at] & 0xff);
        }
        return word;
    }

    private static int home(long hash, long[] table) {
        return ((int) hash * SLOT_LONGS) & (table.length - 1);
    }

    private static int arenaLength(long place) {
        return (int) (place >>> 32) & Integer.MAX_VALUE;
    }
}
