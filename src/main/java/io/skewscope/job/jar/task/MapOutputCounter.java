package io.skewscope.job.jar.task;

import io.skewscope.job.jar.child.MapTotals;
import io.skewscope.job.jar.sample.RecordLog;
import io.skewscope.key.Key;
import io.skewscope.key.Numbers;
import io.skewscope.key.count.PlacedCounts;
import io.skewscope.key.count.PlacedKey;
import io.skewscope.key.count.Tally;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.SpillRecord;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Counts one map task's serialized keys, each with its partition. If there is a combiner, the keys are counted both
 * before and after it.
 */
final class MapOutputCounter {
    private static final int LARGEST_VALUE_KEPT = 4096;

    private final PlacedCounts.Visitor counts;
    private final RecordLog log;
    private final Bytes bytes = new Bytes();
    private final Set<String> someValues = new LinkedHashSet<>();
    private final List<Long> shuffleBytes = new ArrayList<>();
    private boolean combines;
    private long emitted;
    private long combined;

    /** An unsynchronized byte buffer, used because Hadoop's own buffers take a lock for each byte. */
    private static final class Bytes extends OutputStream {
        byte[] array = new byte[256];
        int length;

        @Override
        public void write(int next) {
            reserve(1);
            array[length++] = (byte) next;
        }

        @Override
        public void write(byte[] from, int offset, int count) {
            reserve(count);
            System.arraycopy(from, offset, array, length, count);
            length += count;
        }

        void reserve(int more) {
            if (array.length - length < more) {
                array = Arrays.copyOf(array, 2 * (length + more));
            }
        }
    }

    /** Serializes either the keys or the values, and checks their class. */
    private record Part(String name, Class<?> type, Serializer<Object> serializer) {
        void write(Object object) throws IOException {
            if (object.getClass() != type) {
                throw new IOException("Type mismatch in " + name + " from map: expected " + type.getName()
                        + ", received " + object.getClass().getName());
            }
            serializer.serialize(object);
        }
    }

    MapOutputCounter(Tally tally, RecordLog log) {
        this.log = log;
        counts = PlacedCounts.adder(tally);
    }

    /** Counts a record that the map emitted. */
    interface Emitter {
        void add(Object key, Object value, int partition) throws IOException;
    }

    Emitter open(JobConf conf, boolean withCombiner) throws IOException {
        SerializationFactory factory = new SerializationFactory(conf);
        Part keys = part("key", conf.getMapOutputKeyClass(), factory);
        Part values = part("value", conf.getMapOutputValueClass(), factory);
        combines = withCombiner;
        return (key, value, partition) -> {
            bytes.length = 0;
            keys.write(key);
            int keyLength = bytes.length;
            values.write(value);
            int valueLength = bytes.length - keyLength;
            if (emitted++ < MapTotals.VALUES_KEPT && valueLength <= LARGEST_VALUE_KEPT) {
                someValues.add(HexFormat.of().formatHex(bytes.array, keyLength, bytes.length));
            }
            if (!combines) {
                log.add(bytes.array, keyLength, valueLength);
            }
            count(keyLength, combines ? PlacedKey.BEFORE_COMBINING : partition, valueLength);
        };
    }

    @SuppressWarnings("unchecked") // Each object's class is checked before it is written.
    private Part part(String name, Class<?> type, SerializationFactory factory) throws IOException {
        Serializer<Object> serializer = factory.getSerializer((Class<Object>) type);
        if (serializer == null) {
            throw new IOException("Hadoop can't serialize the " + name + " class " + type.getName());
        }
        serializer.open(bytes);
        return new Part(name, type, serializer);
    }

    private void count(int keyLength, int partition, int valueLength) {
        counts.visit(new Key(bytes.array, 0, keyLength), partition, 1, Numbers.vintSize(valueLength) + valueLength);
    }

    /** Reads each partition's size, and any combined records, from the file that the reducers would fetch. */
    void addWritten(MapOutputFile files, JobConf conf) throws IOException {
        SpillRecord index = new SpillRecord(files.getOutputIndexFile(), conf);
        org.apache.hadoop.fs.Path file = files.getOutputFile();
        CompressionCodec codec = conf.getCompressMapOutput()
                ? ReflectionUtils.newInstance(conf.getMapOutputCompressorClass(DefaultCodec.class), conf)
                : null;
        for (int partition = 0; partition < index.size(); partition++) {
            IndexRecord segment = index.getIndex(partition);
            shuffleBytes.add(segment.partLength);
            if (combines) {
                try (FSDataInputStream in = FileSystem.getLocal(conf).getRaw().open(file)) {
                    in.seek(segment.startOffset);
                    addCombined(new IFile.Reader<>(conf, in, segment.partLength, codec, null), partition);
                }
            }
        }
    }

    private void addCombined(IFile.Reader<?, ?> segment, int partition) throws IOException {
        DataInputBuffer rawKey = new DataInputBuffer();
        DataInputBuffer rawValue = new DataInputBuffer();
        for (; segment.nextRawKey(rawKey); combined++) {
            segment.nextRawValue(rawValue);
            bytes.length = 0;
            bytes.write(rawKey.getData(), rawKey.getPosition(), rawKey.getLength() - rawKey.getPosition());
            int keyLength = bytes.length;
            int valueLength = rawValue.getLength() - rawValue.getPosition();
            bytes.write(rawValue.getData(), rawValue.getPosition(), valueLength);
            log.add(bytes.array, keyLength, valueLength);
            count(keyLength, partition, valueLength);
        }
        segment.close();
    }

    long emitted() {
        return emitted;
    }

    long combined() {
        return combined;
    }

    List<Long> shuffleBytes() {
        return shuffleBytes;
    }

    List<String> someValues() {
        return List.copyOf(someValues);
    }
}
