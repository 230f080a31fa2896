package io.skewscope.job.jar.task;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.classes.ClassPaths;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.classes.PartitionCall;
import io.skewscope.engine.partition.Failures;
import io.skewscope.key.KeyLabel;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Collects a map task's output, and calls the job's partitioner itself so that a failure can name the key. It also
 * fills Hadoop's own buffer if the job has a combiner or compression, since their effect can't be measured otherwise.
 */
final class CountingCollector<K, V> implements MapOutputCollector<K, V> {
    private static final String NEW_PARTITIONER = MRJobConfig.PARTITIONER_CLASS_ATTR;
    private static final String OLD_PARTITIONER = "mapred.partitioner.class";
    private static final String KEEPS_OUTPUT = "skewscope.keeps.output";
    private static final String JOBS_PARTITIONER = "skewscope.partitioner.class";

    /** Hands the counter to the collector, which Hadoop builds from its class name on the task's thread. */
    private static final ThreadLocal<MapOutputCounter> EXPECTED = new ThreadLocal<>();

    private final MapOutputCounter output = requireNonNull(EXPECTED.get());
    private @Nullable Task<K, V> task;

    /** A placeholder that Hadoop calls instead of the job's partitioner. */
    static final class Deferred<K, V> extends org.apache.hadoop.mapreduce.Partitioner<K, V>
            implements org.apache.hadoop.mapred.Partitioner<K, V> {
        @Override
        public int getPartition(K key, V value, int reducers) {
            return 0;
        }

        @Override
        public void configure(JobConf conf) {}
    }

    private record Task<K, V>(
            Context context,
            int reducers,
            String partitionerName,
            PartitionCall partitioner,
            MapOutputCounter.Emitter emitter,
            MapTask.@Nullable MapOutputBuffer<K, V> buffer) {}

    static void useIn(JobConf conf) {
        conf.set(JOBS_PARTITIONER, JobDefinition.partitionerClass(conf::get));
        conf.set(NEW_PARTITIONER, Deferred.class.getName());
        conf.set(OLD_PARTITIONER, Deferred.class.getName());
        conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, CountingCollector.class.getName());
    }

    /** Makes each map sort and write its output, so that reducers can read it. */
    static void keepOutput(JobConf conf) {
        conf.setBoolean(KEEPS_OUTPUT, true);
    }

    static boolean keepsOutput(JobConf conf) {
        return conf.getBoolean(KEEPS_OUTPUT, false);
    }

    static void expect(MapOutputCounter output) {
        EXPECTED.set(output);
    }

    @Override
    public void init(Context context) throws IOException, ClassNotFoundException {
        JobConf conf = context.getJobConf();
        // A key class that can't be sorted fails a real task at this point, so it must fail this one too.
        conf.getOutputKeyComparator();
        MapOutputCounter.Emitter emitter = output.open(conf, JobDefinition.hasCombiner(conf::get));
        MapTask.MapOutputBuffer<K, V> buffer = null;
        if (JobDefinition.hasCombiner(conf::get) || conf.getCompressMapOutput() || keepsOutput(conf)) {
            buffer = new MapTask.MapOutputBuffer<>();
            buffer.init(context);
        }
        String name = conf.get(JOBS_PARTITIONER);
        int reducers = conf.getNumReduceTasks();
        task = new Task<>(
                context,
                reducers,
                ClassPaths.simpleName(name),
                reducers == 1 ? (key, value, count) -> 0 : partitioner(name, conf),
                emitter,
                buffer);
    }

    private static PartitionCall partitioner(String name, JobConf conf) throws ClassNotFoundException {
        Class<?> type = conf.getClassByName(name);
        try {
            return PartitionCall.of(ReflectionUtils.newInstance(type, conf), conf.getUseNewMapper());
        } catch (RuntimeException | LinkageError e) {
            throw Failures.thrown(ClassPaths.simpleName(name), null, e);
        }
    }

    /** This is synchronized because Streaming and {@code MultithreadedMapper} call it from their own threads. */
    @Override
    public synchronized void collect(K key, V value, int ignored) throws IOException {
        Task<K, V> running = requireNonNull(task);
        int partition;
        try {
            partition = running.partitioner.partition(key, value, running.reducers);
        } catch (RuntimeException | LinkageError e) {
            throw Failures.thrown(running.partitionerName, label(key), e);
        }
        if (partition < 0 || partition >= running.reducers) {
            throw Failures.outOfRange(running.partitionerName, label(key), partition, running.reducers);
        }
        running.emitter.add(key, value, partition);
        if (running.buffer != null) {
            running.buffer.collect(key, value, partition);
        }
    }

    private static KeyLabel label(Object key) {
        return new KeyLabel(String.valueOf(key), List.of(String.valueOf(key)), false);
    }

    @Override
    public void flush() throws IOException, InterruptedException, ClassNotFoundException {
        Task<K, V> running = requireNonNull(task);
        if (running.buffer != null) {
            running.buffer.flush();
            output.addWritten(running.context.getMapTask().getMapOutputFile(), running.context.getJobConf());
        }
    }

    @Override
    public void close() {}
}
