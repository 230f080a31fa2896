package io.skewscope.base.io;

import com.ning.compress.lzf.LZFInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyInputStream;

/**
 * Reads Spark's LZ4, Snappy and LZF streams. Their libraries throw all kinds of exceptions and errors on damaged data,
 * which become {@code IOException}s here.
 */
final class SparkCodecs extends FilterInputStream {
    SparkCodecs(String magic, InputStream stored) throws IOException {
        super(
                magic.startsWith("LZ4")
                        ? LZ4BlockInputStream.newBuilder()
                                .withStopOnEmptyBlock(false)
                                .build(stored)
                        : magic.startsWith("ZV") ? new LZFInputStream(stored) : new SnappyInputStream(stored));
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return in.read(into, offset, length);
        } catch (RuntimeException | SnappyError e) {
            throw new IOException("the compressed data is damaged", e);
        }
    }
}
