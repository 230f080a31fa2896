package io.skewscope.input;

import static java.util.Objects.requireNonNullElse;

import io.skewscope.base.io.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.NullOutputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.jspecify.annotations.Nullable;

/** A pipe whose start is kept, so that a short one can be opened again. */
final class ReplayedStream implements Source {
    private static final int MOST_KEPT_BYTES =
            (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Source pipe;
    private @Nullable InputStream live;
    private volatile @Nullable ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final OutputStream keeper = new ThresholdingOutputStream(
            MOST_KEPT_BYTES, full -> kept = null, any -> requireNonNullElse(kept, NullOutputStream.INSTANCE));

    ReplayedStream(Source pipe) {
        this.pipe = pipe;
    }

    /** Returns whether more has been read than is kept. */
    boolean isSpent() {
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
                new TeeInputStream(CloseShieldInputStream.wrap(live), keeper));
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
