package io.skewscope.engine.hadoop.key;

import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import java.io.IOException;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Converts between our keys and Hadoop's own objects. */
public final class Writables {
    private Writables() {}

    /**
     * Creates the Hadoop object for a value. The result is an {@code Object} because a {@code String} is not a
     * Writable.
     */
    public static Object create(WritableType type, Key value) {
        return switch (type) {
            case JAVA_STRING -> value.text();
            case TEXT -> new Text(value.toBytes());
            case BYTES -> new BytesWritable(value.toBytes());
            case INT -> new IntWritable((int) Numbers.asLong(value));
            case VINT -> new VIntWritable((int) Numbers.asLong(value));
            case LONG -> new LongWritable(Numbers.asLong(value));
            case VLONG -> new VLongWritable(Numbers.asLong(value));
            case FLOAT -> new FloatWritable((float) Numbers.asDouble(value));
            case DOUBLE -> new DoubleWritable(Numbers.asDouble(value));
        };
    }

    /** Reads the value of a serialized Writable. For text and bytes, the result is a view of the buffer. */
    public static Key read(WritableType type, DataInputBuffer in) throws IOException {
        return switch (type) {
            case TEXT, JAVA_STRING -> rest(WritableUtils.readVInt(in), in);
            case BYTES -> rest(in.readInt(), in);
            case INT -> Numbers.whole(in.readInt());
            case LONG -> Numbers.whole(in.readLong());
            case VINT, VLONG -> Numbers.whole(WritableUtils.readVLong(in));
            case FLOAT -> Numbers.fractional(in.readFloat());
            case DOUBLE -> Numbers.fractional(in.readDouble());
        };
    }

    public static Key read(WritableType type, Key serialized) {
        DataInputBuffer in = new DataInputBuffer();
        in.reset(serialized.array(), serialized.offset(), serialized.length());
        return Failable.get(() -> read(type, in));
    }

    public static Key serialized(WritableType type, Key value) {
        DataOutputBuffer out = new DataOutputBuffer();
        Failable.run(() -> ((Writable) create(type, value)).write(out));
        return new Key(out.getData(), 0, out.getLength());
    }

    private static Key rest(int length, DataInputBuffer in) throws IOException {
        if (length != in.getLength() - in.getPosition()) {
            throw new IOException("a record is damaged");
        }
        return new Key(in.getData(), in.getPosition(), length);
    }
}
