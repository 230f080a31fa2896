package io.skewscope.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * Encodes as one key all the keys that a job's comparators pass to one reduce call. The encoding is the group's number
 * in the job's order, and then its first key both serialized and as text, so groups sort as in the job.
 */
public final class Group {
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private Group() {}

    public static Key of(long number, Key firstKey, String text) {
        byte[] shown = text.getBytes(UTF_8);
        byte[] bytes = new byte[HEADER_BYTES + firstKey.length() + shown.length];
        ByteBuffer.wrap(bytes)
                .putLong(number)
                .putInt(firstKey.length())
                .put(firstKey.array(), firstKey.offset(), firstKey.length())
                .put(shown);
        return Key.of(bytes);
    }

    public static long number(Key group) {
        return ByteBuffer.wrap(group.array()).getLong(group.offset());
    }

    public static Key firstKey(Key group) {
        return group.slice(HEADER_BYTES, textStart(group));
    }

    public static String text(Key group) {
        return group.slice(textStart(group), group.length()).text();
    }

    private static int textStart(Key group) {
        return HEADER_BYTES + ByteBuffer.wrap(group.array()).getInt(group.offset() + Long.BYTES);
    }
}
