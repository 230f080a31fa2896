package io.skewscope.input;

import io.skewscope.base.io.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** A pipe whose start is kept, so that a short one can be opened again. */
final class ReplayedStream implements Source {
    private static final long MOST_KEPT_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Source pipe;
    private @Nullable InputStream live;
    private @Nullable ByteArrayOutputStream kept = new ByteArrayOutputStream();

    ReplayedStream(Source pipe) {
        this.pipe = pipe;
    }

    /** Returns whether more has been read than is kept. */
    synchronized boolean isSpent() {
        return kept == null;
    }

    @Override
    public synchronized InputStream open() throws IOException {
        if (kept == null) {
            throw new IOException("a long pipe can be read only once");
        }
        live = live == null ? pipe.open() : live;
        return new SequenceInputStream(
                new ByteArrayInputStream(kept.toByteArray()),
                new TeeInputStream(CloseShieldInputStream.wrap(live), new OutputStream() {
                    @Override
                    public void write(int letter) {
                        keep(new byte[] {(byte) letter}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        keep(bytes, offset, length);
                    }
                }));
    }

    private synchronized void keep(byte[] bytes, int offset, int length) {
        kept = kept == null || kept.size() + length > MOST_KEPT_BYTES ? null : kept;
        if (kept != null) {
            kept.write(bytes, offset, length);
        }
    }

    @Override
    public String name() {
        return pipe.name();
    }

    @Override
    public long size() {
        return pipe.size();
    }
}
