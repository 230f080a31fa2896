package io.skewscope.engine.spark;

import static java.util.Objects.requireNonNull;

import io.skewscope.key.Cells;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs a row of values with one more cell, which holds the engine's hash of the row. A bucket of unlisted keys has no
 * values: its only cell holds the hash, the bucket's number, and how many keys it stands for.
 */
final class HashedKey {
    private static final int BUCKET_BYTES = 2 * Integer.BYTES + Long.BYTES;

    private HashedKey() {}

    static Key of(Key values, int hash) {
        List<@Nullable Key> cells = Cells.unpack(values);
        cells.add(Numbers.whole(hash));
        return Cells.pack(cells);
    }

    /** Packs a bucket. Its {@code hash} is a remainder, and so is never negative. */
    static Key bucket(int number, int hash, long keys) {
        byte[] bytes = new byte[BUCKET_BYTES];
        ByteBuffer.wrap(bytes).putInt(hash).putInt(number).putLong(keys);
        return Key.of(bytes);
    }

    /** Returns how many keys a bucket stands for, or 0 for a listed key. */
    static long keysIn(Key key) {
        return Cells.isOneCell(key) ? ByteBuffer.wrap(key.array()).getLong(key.offset() + 2 * Integer.BYTES) : 0;
    }

    static int hash(Key key) {
        List<@Nullable Key> cells = Cells.unpack(key);
        return cells.size() == 1
                ? ByteBuffer.wrap(key.array()).getInt(key.offset())
                : (int) Numbers.asLong(requireNonNull(cells.get(cells.size() - 1)));
    }

    static Key values(Key key) {
        List<@Nullable Key> cells = Cells.unpack(key);
        return Cells.pack(cells.subList(0, cells.size() - 1));
    }
}
