package io.skewscope.job.jar.sample;

import io.skewscope.key.Key;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file of the records that one map sends to the reducers. It has all of the first ones, from which whole groups can
 * be drawn. Past its quota it has ever fewer, which still show a hot key that comes late in a sorted input.
 */
public final class RecordLog implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    /** The steps between logged records double each time that this share of the quota has been written. */
    private static final int THINNING_SHARE = 8;

    /** A record counts as at least this many bytes, which bounds the number of records too. */
    private static final int LEAST_BYTES = 32;

    /** Receives a record, whose bytes stay valid. A thinned record is one from past the quota. */
    interface Visitor {
        void visit(Key key, Key value, boolean thinned);
    }

    private final Path file;
    private final long quota;
    private @Nullable DataOutputStream out;
    private long written;
    private long toSkip;

    RecordLog(Path file, long quotaBytes) {
        this.file = file;
        quota = quotaBytes;
    }

    /** Adds a record whose key and then value start the array. */
    public void add(byte[] bytes, int keyLength, int valueLength) throws IOException {
        if (quota == 0 || toSkip-- > 0) {
            return;
        }
        if (out == null) {
            out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES));
        }
        boolean thinned = written >= quota;
        out.write(ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(thinned ? ~keyLength : keyLength)
                .putInt(valueLength)
                .array());
        out.write(bytes, 0, keyLength + valueLength);
        written += Math.max(LEAST_BYTES, keyLength + valueLength);
        toSkip = thinned ? 4L << Math.min(40, THINNING_SHARE * (written - quota) / quota) : 0;
    }

    void forEach(Visitor visitor) throws IOException {
        for (ByteBuffer in = ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
                in.hasRemaining(); ) {
            int marked = in.getInt();
            int keyLength = marked < 0 ? ~marked : marked;
            int valueLength = in.getInt();
            visitor.visit(
                    new Key(in.array(), in.position(), keyLength),
                    new Key(in.array(), in.position() + keyLength, valueLength),
                    marked < 0);
            in.position(in.position() + keyLength + valueLength);
        }
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }
}
