package io.skewscope.input.parquet;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStream;
import io.skewscope.base.error.UserException;
import io.skewscope.input.row.Chunk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Decompresses Parquet's pages. Unlike the library's own codecs, these may be shared by threads and need no Hadoop. */
final class ParquetCodecs {
    private static final int TRUSTED_BYTES = 32 << 20;

    interface Unpacker {
        /**
         * Decompresses a page of {@code size} bytes. The arrays from {@code arrays} have at least the requested length.
         */
        ByteBuffer unpack(ByteBuffer packed, int size, IntFunction<byte[]> arrays) throws IOException;
    }

    private ParquetCodecs() {}

    static Unpacker of(CompressionCodec codec, String fileName) {
        Unpacker unpacker = switch (codec) {
            case UNCOMPRESSED -> (packed, size, arrays) -> packed;
            case SNAPPY -> ParquetCodecs::snappy;
            case GZIP -> ParquetCodecs::gzip;
            case ZSTD -> ParquetCodecs::zstd;
            case LZ4_RAW -> ParquetCodecs::lz4;
            default ->
                throw new UserException(fileName + ": its codec " + codec
                        + " is not read. Write it with Snappy, gzip, zstd or LZ4_RAW.");
        };
        return (packed, size, arrays) -> size == 0 ? packed.slice(0, 0) : unpacker.unpack(packed, size, arrays);
    }

    /** Checks the length in Snappy's own header first, since the native code writes that many bytes into the array. */
    private static ByteBuffer snappy(ByteBuffer packed, int size, IntFunction<byte[]> arrays) throws IOException {
        int start = packed.arrayOffset() + packed.position();
        if (Snappy.uncompressedLength(packed.array(), start, packed.remaining()) != size) {
            throw new IOException("a page is damaged");
        }
        byte[] page = arrays.apply(size);
        return ByteBuffer.wrap(page, 0, Snappy.uncompress(packed.array(), start, packed.remaining(), page, 0));
    }

    private static ByteBuffer lz4(ByteBuffer packed, int size, IntFunction<byte[]> arrays) {
        int start = packed.arrayOffset() + packed.position();
        byte[] page = arrays.apply(size);
        return ByteBuffer.wrap(
                page,
                0,
                LZ4Factory.safeInstance()
                        .safeDecompressor()
                        .decompress(packed.array(), start, packed.remaining(), page, 0, size));
    }

    private static ByteBuffer gzip(ByteBuffer packed, int size, IntFunction<byte[]> arrays) throws IOException {
        return read(new GZIPInputStream(ByteBufferInputStream.wrap(packed), 1 << 14), size, arrays);
    }

    private static ByteBuffer zstd(ByteBuffer packed, int size, IntFunction<byte[]> arrays) throws IOException {
        return read(
                new ZstdInputStream(ByteBufferInputStream.wrap(packed), RecyclingBufferPool.INSTANCE), size, arrays);
    }

    /**
     * Reads the stream to its end, where the checksum is. If {@code size} is far above any real writer's, it is not
     * trusted for allocating an array.
     */
    private static ByteBuffer read(InputStream stream, int size, IntFunction<byte[]> arrays) throws IOException {
        try (stream) {
            byte[] page;
            int length;
            if (size > TRUSTED_BYTES) {
                page = stream.readAllBytes();
                length = page.length;
                page = Arrays.copyOf(page, length + Chunk.PADDING);
            } else {
                page = arrays.apply(size);
                length = stream.readNBytes(page, 0, size + 1);
            }
            if (length != size) {
                throw new IOException("a page is damaged");
            }
            return ByteBuffer.wrap(page, 0, size);
        }
    }
}
