package io.skewscope.base.io;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** Serializes small records to pass between Skewscope's own processes. */
public final class Serialized {
    private Serialized() {}

    public static byte[] write(Serializable value) {
        // Spark's driver uses this class too, and has none of our libraries.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static <T> T read(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = open(new ByteArrayInputStream(bytes))) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** Opens a stream that accepts only Skewscope's classes and the JDK's plain values. */
    public static ObjectInputStream open(InputStream bytes) throws IOException {
        ObjectInputStream in = new ObjectInputStream(bytes);
        in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(
                "io.skewscope.**;java.lang.*;java.util.*;java.util.regex.Pattern;!*"));
        return in;
    }
}
