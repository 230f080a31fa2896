package io.skewscope.job.proof;

import io.skewscope.key.Key;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Proxy;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Spells serialized keys and values for a comparison. A Writable of any class shows its doubles as it writes itself. */
public final class WritableText {
    private final @Nullable Writable object;
    private final DataInputBuffer in = new DataInputBuffer();

    public WritableText(Class<?> type, Configuration configuration) {
        object = Writable.class.isAssignableFrom(type)
                ? (Writable) ReflectionUtils.newInstance(type, configuration)
                : null;
    }

    public RowText append(Key serialized, RowText row) throws IOException {
        if (object == null) {
            return row.exact(serialized.toString());
        }
        in.reset(serialized.array(), serialized.offset(), serialized.length());
        object.readFields(in);
        if (object instanceof Text text) {
            return row.withNumbers(new Key(text.getBytes(), 0, text.getLength()).toString());
        }
        object.write(spelling(row));
        return row;
    }

    private static DataOutput spelling(RowText row) {
        return (DataOutput) Proxy.newProxyInstance(
                DataOutput.class.getClassLoader(), new Class<?>[] {DataOutput.class}, (self, call, arguments) -> {
                    if (arguments[0] instanceof Double number) {
                        row.number(number);
                    } else if (arguments[0] instanceof byte[] bytes) {
                        Key part = arguments.length == 1
                                ? Key.of(bytes)
                                : new Key(bytes, (int) arguments[1], (int) arguments[2]);
                        row.exact(part.toString());
                    } else {
                        row.exact(arguments[0].toString());
                    }
                    row.exact(" ");
                    return null;
                });
    }
}
