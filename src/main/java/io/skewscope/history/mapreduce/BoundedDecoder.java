package io.skewscope.history.mapreduce;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Wraps Avro's binary decoder so that damaged data is never read as a length of gigabytes. Avro's own limits can only
 * be set for the whole JVM.
 */
final class BoundedDecoder extends BinaryDecoder {
    private static final int MOST_BYTES = 32 << 20;
    private static final int MOST_ITEMS = 1 << 20;

    private final BinaryDecoder in;

    BoundedDecoder(InputStream stream) {
        in = DecoderFactory.get().binaryDecoder(stream, null);
    }

    private static int within(long length, int most) {
        if (length < 0 || length > most) {
            throw new AvroRuntimeException("a length of " + length);
        }
        return (int) length;
    }

    @Override
    public Utf8 readString(@Nullable Utf8 old) throws IOException {
        Utf8 text = old == null ? new Utf8() : old;
        text.setByteLength(within(in.readLong(), MOST_BYTES));
        in.readFixed(text.getBytes(), 0, text.getByteLength());
        return text;
    }

    @Override
    public ByteBuffer readBytes(@Nullable ByteBuffer old) throws IOException {
        byte[] bytes = new byte[within(in.readLong(), MOST_BYTES)];
        in.readFixed(bytes);
        return ByteBuffer.wrap(bytes);
    }

    @Override
    protected long doReadItemCount() throws IOException {
        return within(super.doReadItemCount(), MOST_ITEMS);
    }

    @Override
    public boolean readBoolean() throws IOException {
        return in.readBoolean();
    }

    @Override
    public int readInt() throws IOException {
        return in.readInt();
    }

    @Override
    public long readLong() throws IOException {
        return in.readLong();
    }

    @Override
    public float readFloat() throws IOException {
        return in.readFloat();
    }

    @Override
    public double readDouble() throws IOException {
        return in.readDouble();
    }

    @Override
    protected void doReadBytes(byte[] bytes, int start, int length) throws IOException {
        in.readFixed(bytes, start, length);
    }
}
