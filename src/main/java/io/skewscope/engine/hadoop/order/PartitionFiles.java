package io.skewscope.engine.hadoop.order;

import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.io.HadoopFiles;
import io.skewscope.base.io.SequenceFiles;
import io.skewscope.base.io.Source;
import io.skewscope.base.io.Sources;
import io.skewscope.base.text.Printable;
import io.skewscope.engine.hadoop.key.WritableType;
import io.skewscope.engine.hadoop.key.Writables;
import io.skewscope.key.Key;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;

/** Reads and writes {@code _partition.lst}, a SequenceFile from split points to {@code NullWritable}. */
public final class PartitionFiles {
    private PartitionFiles() {}

    public static PartitionFile read(String path, Sources sources) {
        List<Source> found = sources.resolve(path);
        URI location = found.get(0)
                .location()
                .filter(any -> found.size() == 1)
                .orElseThrow(() -> new UserException(
                        "%s: %s takes one file, not a folder or a pipe.", path, Setting.PARTITION_FILE));
        try (SequenceFile.Reader reader =
                SequenceFiles.open(path, location, HadoopFiles.configuration(sources.properties()))) {
            String keyClass = reader.getKeyClassName();
            WritableType type = WritableType.ofClass(keyClass)
                    .orElseThrow(() -> new UserException(
                            "%s: its keys are %s. Name that class with %s and %s.",
                            path, Printable.escaped(keyClass), Setting.KEY_CLASS, Setting.CLASSPATH));
            List<Key> points = new ArrayList<>();
            SequenceFile.ValueBytes value = reader.createValueBytes();
            DataInputBuffer in = new DataInputBuffer();
            for (DataOutputBuffer raw = new DataOutputBuffer(); reader.nextRaw(raw, value) >= 0; raw.reset()) {
                in.reset(raw.getData(), raw.getLength());
                points.add(Writables.read(type, in).copy());
            }
            return new PartitionFile(path, type, points);
        } catch (IOException e) {
            throw UserException.unreadable(path, e);
        }
    }

    public static byte[] bytes(WritableType type, List<Key> points) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (FSDataOutputStream out = new FSDataOutputStream(bytes, null);
                SequenceFile.Writer writer = SequenceFile.createWriter(
                        new Configuration(false),
                        SequenceFile.Writer.stream(out),
                        SequenceFile.Writer.keyClass(
                                Writables.create(type, type.parse(Key.of("0"))).getClass()),
                        SequenceFile.Writer.valueClass(NullWritable.class),
                        SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
            for (Key point : points) {
                writer.append(Writables.create(type, point), NullWritable.get());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
