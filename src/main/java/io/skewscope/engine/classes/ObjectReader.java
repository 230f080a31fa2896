package io.skewscope.engine.classes;

import io.skewscope.key.Key;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.jspecify.annotations.Nullable;

/** Reads a job's serialized keys or values back into one object, which it reuses. */
public final class ObjectReader {
    private final DataInputBuffer in = new DataInputBuffer();
    private final Deserializer<Object> deserializer;
    private @Nullable Object last;

    @SuppressWarnings("unchecked") // The objects are only passed back to the job's own classes.
    public ObjectReader(Class<?> type, Configuration configuration) throws IOException {
        deserializer = new SerializationFactory(configuration).getDeserializer((Class<Object>) type);
        deserializer.open(in);
    }

    public Object read(Key serialized) throws IOException {
        in.reset(serialized.array(), serialized.offset(), serialized.length());
        last = deserializer.deserialize(last);
        return last;
    }
}
