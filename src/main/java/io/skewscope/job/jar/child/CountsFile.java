package io.skewscope.job.jar.child;

import io.skewscope.key.Key;
import io.skewscope.key.KeyVisitor;
import io.skewscope.key.count.KeyCounts;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.WritableUtils;

/** The file that carries the map tasks' counts from the child JVM to the parent. */
public final class CountsFile {
    private CountsFile() {}

    public static void write(KeyCounts counts, RunFolder folder) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.counts())))) {
            out.writeLong(counts.distinctKeys());
            counts.forEach((key, records, valueBytes) -> Failable.run(() -> {
                WritableUtils.writeVInt(out, key.length());
                out.write(key.array(), key.offset(), key.length());
                WritableUtils.writeVLong(out, records);
                WritableUtils.writeVLong(out, valueBytes);
            }));
        }
    }

    public static void read(RunFolder folder, KeyVisitor visitor) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(folder.counts())))) {
            for (long left = in.readLong(); left > 0; left--) {
                byte[] key = new byte[WritableUtils.readVInt(in)];
                in.readFully(key);
                visitor.visit(Key.of(key), WritableUtils.readVLong(in), WritableUtils.readVLong(in));
            }
        }
    }
}
