package io.skewscope.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewscope.key.bytes.KeyHash;
import io.skewscope.key.bytes.Utf8;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key's bytes. A key passed to a visitor is a view that is reused, so {@link #copy} it to keep it. */
public final class Key implements Comparable<Key> {
    public static final Key EMPTY = of(new byte[0]);

    private final byte[] array;
    private int offset;
    private int length;

    public Key(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /**
     * Returns a view of other bytes, reusing this object if the array is the same to avoid an allocation for each key.
     * Only the code that created this view may call it.
     */
    public Key movedTo(byte[] newArray, int newOffset, int newLength) {
        if (newArray != array) {
            return new Key(newArray, newOffset, newLength);
        }
        offset = newOffset;
        length = newLength;
        return this;
    }

    public static Key of(byte[] bytes) {
        return new Key(bytes, 0, bytes.length);
    }

    public static Key of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public byte at(int index) {
        return array[offset + index];
    }

    public Key slice(int from, int to) {
        return new Key(array, offset + from, to - from);
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    public Key copy() {
        return of(toBytes());
    }

    /** Decodes the key as UTF-8, with U+FFFD for invalid bytes. */
    public String text() {
        return new String(array, offset, length, UTF_8);
    }

    public boolean isUtf8() {
        return Utf8.isValid(array, offset, offset + length);
    }

    /** Returns the text with bytes that are not UTF-8 as {@code \xNN}, so that different keys look different. */
    @Override
    public String toString() {
        if (isUtf8()) {
            return text();
        }
        StringBuilder shown = new StringBuilder();
        for (byte unit : toBytes()) {
            shown.append(unit >= 0 ? Character.toString(unit) : String.format("\\x%02x", unit));
        }
        return shown.toString();
    }

    /** Compares unsigned bytes, as Hadoop does for {@code Text}. */
    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Key other
                && length == other.length
                && Arrays.equals(array, offset, offset + length, other.array, other.offset, other.offset + length);
    }

    /**
     * Returns a well-mixed hash that is the same in every run. It is no engine's hash, since Skewscope studies the keys
     * that collide under those.
     */
    public long fingerprint() {
        return KeyHash.of(array, offset, length, 0);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint());
    }
}
