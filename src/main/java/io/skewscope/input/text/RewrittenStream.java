package io.skewscope.input.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A stream that is made a piece at a time from another. */
public abstract class RewrittenStream extends InputStream {
    protected final InputStream in;
    private InputStream piece = InputStream.nullInputStream();

    protected RewrittenStream(InputStream in) {
        this.in = in;
    }

    /** Returns the next piece, which may be empty, or null at the end. */
    protected abstract byte @Nullable [] next() throws IOException;

    private boolean hasMore() throws IOException {
        while (piece.available() == 0) {
            byte[] next = next();
            if (next == null) {
                return false;
            }
            piece = new ByteArrayInputStream(next);
        }
        return true;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? piece.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : hasMore() ? piece.read(into, offset, length) : -1;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
