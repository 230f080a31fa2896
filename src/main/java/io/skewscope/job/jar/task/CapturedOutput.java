package io.skewscope.job.jar.task;

import static java.util.Objects.requireNonNull;

import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.key.Key;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** An output format, for either API, that keeps a reducer's records as its own input would have them, and as numbers. */
final class CapturedOutput<K, V> extends FileOutputFormat<K, V> implements org.apache.hadoop.mapred.OutputFormat<K, V> {
    /** Hands the sink to the format, which Hadoop builds from its class name on the task's thread. */
    private static final ThreadLocal<Sink> EXPECTED = new ThreadLocal<>();

    /** A reducer that writes more than this for a sample is no aggregate. */
    private static final int MOST_RECORDS = 100_000;

    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    static final class Sink {
        private final JobConf conf;
        private final List<Shuffled> records = new ArrayList<>();
        private final Map<Key, Double> numbers = new HashMap<>();
        private boolean couldBeInput = true;
        private boolean isANumberForEachKey = true;
        private int writes;

        private Sink(JobConf conf) {
            this.conf = conf;
        }

        private synchronized void add(@Nullable Object key, @Nullable Object value) throws IOException {
            writes++;
            if (key == null
                    || value == null
                    || key.getClass() != conf.getMapOutputKeyClass()
                    || value.getClass() != conf.getMapOutputValueClass()
                    || records.size() == MOST_RECORDS) {
                couldBeInput = false;
            } else {
                records.add(new Shuffled(serialized(key), serialized(value)));
            }
            // A second job reads these from a SequenceFile, which takes only the classes that the job declares.
            Double number = value != null && value.getClass() == conf.getOutputValueClass() ? number(value) : null;
            isANumberForEachKey = isANumberForEachKey
                    && number != null
                    && key instanceof WritableComparable
                    && key.getClass() == conf.getOutputKeyClass()
                    && numbers.put(serialized(key), number) == null;
        }

        /** Returns null unless the value is one that the emitted {@code AddingReducer} adds up. */
        private static @Nullable Double number(Object value) {
            boolean isNumber = value instanceof IntWritable
                    || value instanceof LongWritable
                    || value instanceof DoubleWritable
                    || (value instanceof Text
                            && WHOLE_NUMBER.matcher(value.toString()).matches());
            return isNumber ? Double.valueOf(value.toString()) : null;
        }

        /** What goes to a file of another name, as with {@code MultipleOutputs}, would miss a merge. */
        synchronized void noteFile(String name) {
            if (!name.startsWith("part")) {
                couldBeInput = false;
                isANumberForEachKey = false;
            }
        }

        synchronized Optional<Map<Key, Double>> numbers() {
            return isANumberForEachKey ? Optional.of(numbers) : Optional.empty();
        }

        @SuppressWarnings("unchecked") // The serializer is that of the object's own class.
        private Key serialized(Object object) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Serializer<Object> serializer =
                    new SerializationFactory(conf).getSerializer((Class<Object>) object.getClass());
            serializer.open(bytes);
            serializer.serialize(object);
            serializer.close();
            return Key.of(bytes.toByteArray());
        }

        synchronized int writes() {
            return writes;
        }

        synchronized Optional<List<Shuffled>> records() {
            return couldBeInput ? Optional.of(records) : Optional.empty();
        }
    }

    private static final class Writer<K, V> extends RecordWriter<K, V>
            implements org.apache.hadoop.mapred.RecordWriter<K, V> {
        private final Sink sink = requireNonNull(EXPECTED.get());

        Writer(String name) {
            sink.noteFile(name);
        }

        @Override
        public void write(@Nullable K key, @Nullable V value) throws IOException {
            sink.add(key, value);
        }

        @Override
        public void close(TaskAttemptContext context) {}

        @Override
        public void close(Reporter reporter) {}
    }

    static Sink useIn(JobConf conf) {
        DiscardedOutput.useIn(conf);
        conf.set(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, CapturedOutput.class.getName());
        conf.setOutputFormat(CapturedOutput.class);
        Sink sink = new Sink(conf);
        EXPECTED.set(sink);
        return sink;
    }

    @Override
    public RecordWriter<K, V> getRecordWriter(TaskAttemptContext context) {
        return new Writer<>(getOutputName(context));
    }

    @Override
    public org.apache.hadoop.mapred.RecordWriter<K, V> getRecordWriter(
            FileSystem files, JobConf conf, String name, Progressable progress) {
        return new Writer<>(name);
    }

    @Override
    public void checkOutputSpecs(FileSystem files, JobConf conf) {}
}
