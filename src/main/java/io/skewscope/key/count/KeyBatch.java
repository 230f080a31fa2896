package io.skewscope.key.count;

import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.bytes.Words;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * A batch of keys that lie in one array, each with its records and value bytes. Each step of counting is a short loop
 * over the batch, so that it is compiled early and its cache misses overlap.
 */
public final class KeyBatch {
    public static final int CAPACITY = 256;

    /** The array must extend this far past a key, since a short key is read as two whole words. */
    public static final int PADDING = 2 * Long.BYTES;

    /** A key up to this length is held in two words, with its length in the top byte. */
    static final int SHORT_BYTES = 15;

    /** Marks a longer key in its second word. The first word then holds the key's hash. */
    static final long LONG_KEY = -1;

    /** The seed is random, so that no input can be crafted to collide. */
    public static final long SEED = ThreadLocalRandom.current().nextLong();

    /** For each key length, the masks that select the key's bytes in its first word and in its second. */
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

    // digest() fills these arrays. After that, only long keys are read from the byte array.
    final long[] lows = new long[CAPACITY];
    final long[] highs = new long[CAPACITY];
    final long[] hashes = new long[CAPACITY];

    /** The OR of all key lengths, which is at least the longest length and less than twice it. */
    int longest;

    /** Computes the keys' words and hashes for counting, and returns whether all are ASCII and none has a negative length. */
    public boolean digest() {
        long seen = measure() > SHORT_BYTES ? 0 : digestAsShort();
        if (longest > SHORT_BYTES) {
            seen |= digestLong();
        }
        return (seen & Words.TOP_BITS) == 0 && longest >= 0;
    }

    /** Sets {@link #longest}, and returns the shortest length. */
    private int measure() {
        int shortest = Integer.MAX_VALUE;
        int all = 0;
        for (int key = 0; key < size; key++) {
            shortest = Math.min(shortest, lengths[key]);
            all |= lengths[key];
        }
        longest = all;
        return shortest;
    }

    /** Digests every key as if it were short, and returns the OR of all their words. */
    private long digestAsShort() {
        byte[] bytes = array;
        long seen = 0;

        for (int key = 0; key < size; key++) {
            int length = lengths[key];
            long low = Words.at(bytes, offsets[key]) & MASKS[2 * (length & SHORT_BYTES)];
            long high = Words.at(bytes, offsets[key] + Long.BYTES) & MASKS[2 * (length & SHORT_BYTES) + 1];
            seen |= low | high;

            high |= (long) length << 56;
            lows[key] = low;
            highs[key] = high;
            hashes[key] = hash(low, high);
        }

        return seen;
    }

    /** Hashes each long key's first and last 16 bytes, which may overlap, and then any between. */
    private long digestLong() {
        byte[] bytes = array;
        long seen = 0;
        for (int key = 0; key < size; key++) {
            if (lengths[key] > SHORT_BYTES) {
                int first = offsets[key];
                int last = first + lengths[key] - 2 * Long.BYTES;
                long hash = mix(bytes, last, mix(bytes, first, SEED + lengths[key]));
                seen |= either(bytes, first) | either(bytes, last);
                for (int next = first + 2 * Long.BYTES; next < last; next += 2 * Long.BYTES) {
                    hash = mix(bytes, next, hash);
                    seen |= either(bytes, next);
                }
                lows[key] = hash;
                highs[key] = LONG_KEY;
                hashes[key] = hash;
            }
        }
        return seen;
    }

    private static long mix(byte[] bytes, int at, long hash) {
        return KeyHash.mix(Words.at(bytes, at), Words.at(bytes, at + Long.BYTES), hash);
    }

    private static long either(byte[] bytes, int at) {
        return Words.at(bytes, at) | Words.at(bytes, at + Long.BYTES);
    }

    /** Hashes the two words of a short key. */
    static long hash(long low, long high) {
        return KeyHash.fold(low, high, SEED);
    }

    /**
     * Returns a random multiplier for {@link #scattered}. Each counter and table has its own, so that keys which share
     * a shard don't also share their slots in a table.
     */
    static long newScatter() {
        return ThreadLocalRandom.current().nextLong() | 1;
    }

    static int scattered(long hash, long scatter) {
        return (int) ((hash * scatter) >>> Integer.SIZE);
    }
}
