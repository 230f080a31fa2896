package io.skewscope.key.count;

import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.bytes.Words;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Some keys that lie in one array, each with its two sums. They are counted together, each step in a short loop of its own: such a
 * loop is compiled soon, and many of its cache misses are under way at once.
 */
public final class KeyBatch {
    public static final int CAPACITY = 256;

    /** A short key is read in two whole words, so its array goes on for this long after it. */
    public static final int PADDING = 2 * Long.BYTES;

    /** A key up to this long is two words: its bytes, and its length in the top byte. */
    static final int SHORT_BYTES = 15;

    /** The second word of a longer key, whose first is its hash. */
    static final long LONG_KEY = -1;

    /** Random, so that no input can be made to collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    /** For each length, the bytes of the first word that are the key's, and then those of the second. */
    private static final long[] MASKS = IntStream.range(0, 2 * (SHORT_BYTES + 1))
            .map(at -> at / 2 - at % 2 * Long.BYTES)
            .mapToLong(bytes -> bytes >= Long.BYTES ? -1 : (1L << (Byte.SIZE * Math.max(0, bytes))) - 1)
            .toArray();

    public final int[] offsets = new int[CAPACITY];
    public final int[] lengths = new int[CAPACITY];
    public final long[] records = new long[CAPACITY];
    public final long[] valueBytes = new long[CAPACITY];
    public byte[] array = new byte[0];
    public int size;

    // Made by digest. From then on, only a long key is read from the array.
    final long[] lows = new long[CAPACITY];
    final long[] highs = new long[CAPACITY];
    final long[] hashes = new long[CAPACITY];

    /** At least the longest key's length, and less than twice that. */
    int longest;

    /** Readies the keys for counting, and says whether they are all ASCII. */
    public boolean digest() {
        long seen = digestAsShort();
        if (longest > SHORT_BYTES) {
            seen |= digestLong();
        }
        return (seen & Words.TOP_BITS) == 0;
    }

    /** Returns all their words, laid over each other. */
    private long digestAsShort() {
        byte[] bytes = array;
        long seen = 0;
        int allLengths = 0;
        for (int key = 0; key < size; key++) {
            int length = lengths[key];
            long low = Words.at(bytes, offsets[key]) & MASKS[2 * (length & SHORT_BYTES)];
            long high = Words.at(bytes, offsets[key] + Long.BYTES) & MASKS[2 * (length & SHORT_BYTES) + 1];
            seen |= low | high;
            allLengths |= length;
            high |= (long) length << 56;
            lows[key] = low;
            highs[key] = high;
            hashes[key] = hash(low, high);
        }
        longest = allLengths;
        return seen;
    }

    private long digestLong() {
        long seen = 0;
        for (int key = 0; key < size; key++) {
            if (lengths[key] > SHORT_BYTES) {
                long hash = SEED + lengths[key];
                int last = offsets[key] + lengths[key] - 2 * Long.BYTES;
                for (int next = offsets[key]; next < last + 2 * Long.BYTES; next += 2 * Long.BYTES) {
                    long low = Words.at(array, Math.min(next, last));
                    long high = Words.at(array, Math.min(next, last) + Long.BYTES);
                    seen |= low | high;
                    hash = KeyHash.mix(low, high, hash);
                }
                lows[key] = hash;
                highs[key] = LONG_KEY;
                hashes[key] = hash;
            }
        }
        return seen;
    }

    /** Of a short key's words. */
    static long hash(long low, long high) {
        return KeyHash.fold(low, high, SEED);
    }

    /** Takes bits from a hash in a way of its own, so that keys which share a shard don't also share their slots in a table. */
    static long newScatter() {
        return ThreadLocalRandom.current().nextLong() | 1;
    }

    static int scattered(long hash, long scatter) {
        return (int) ((hash * scatter) >>> Integer.SIZE);
    }
}
