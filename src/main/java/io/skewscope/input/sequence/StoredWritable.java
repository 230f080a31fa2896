package io.skewscope.input.sequence;

import io.skewscope.base.text.Labels;
import io.skewscope.key.Key;
import io.skewscope.key.TypeName;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;

/** The classes of a SequenceFile's keys and values that can be spelled as a text export would spell them. */
enum StoredWritable {
    TEXT("Text"),
    BYTES("BytesWritable"),
    INT("IntWritable"),
    LONG("LongWritable"),
    VINT("VIntWritable"),
    VLONG("VLongWritable"),
    FLOAT("FloatWritable"),
    DOUBLE("DoubleWritable");

    private final String className;

    StoredWritable(String simpleName) {
        className = "org.apache.hadoop.io." + simpleName;
    }

    static Optional<StoredWritable> ofClass(String className) {
        return Arrays.stream(values())
                .filter(type -> type.className.equals(className))
                .findFirst();
    }

    TypeName typeName() {
        return TypeName.of(Labels.of(this));
    }

    /** Reads a value as text. The buffer must hold just this value; for text and bytes, the result is a view of it. */
    Key spell(DataInputBuffer in) throws IOException {
        return switch (this) {
            case TEXT -> rest(WritableUtils.readVInt(in), in);
            case BYTES -> rest(in.readInt(), in);
            case INT -> Key.of(Integer.toString(in.readInt()));
            case LONG -> Key.of(Long.toString(in.readLong()));
            case VINT, VLONG -> Key.of(Long.toString(WritableUtils.readVLong(in)));
            case FLOAT -> Key.of(Float.toString(in.readFloat()));
            case DOUBLE -> Key.of(Double.toString(in.readDouble()));
        };
    }

    private static Key rest(int length, DataInputBuffer in) throws IOException {
        if (length != in.getLength() - in.getPosition()) {
            throw new IOException("a record is damaged");
        }
        return new Key(in.getData(), in.getPosition(), length);
    }
}
