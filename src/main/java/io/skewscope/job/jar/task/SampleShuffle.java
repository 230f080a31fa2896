package io.skewscope.job.jar.task;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.function.IntPredicate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.util.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a reduce task's shuffle, and feeds it a prepared file through Hadoop's own merge. Hadoop closes
 * it when the reducer has ended and its output is closed, so it also knows how long that took.
 */
final class SampleShuffle<K, V> implements ShuffleConsumerPlugin<K, V> {
    /** Hands the feed to the plugin, which Hadoop builds from its class name on the task's thread. */
    private static final ThreadLocal<Feed> EXPECTED = new ThreadLocal<>();

    /** One task's input, and what was measured while the task read it. */
    static final class Feed {
        private final Path file;
        private final IntPredicate goesOn;
        int records;
        double seconds;
        double cpuSeconds;

        /** The time in which the task's thread slept, waited for a lock, or stood still for the collector. */
        double idleSeconds;

        /** Before each record, and once after the last, {@code goesOn} gets the number so far and may end the input. */
        Feed(Path file, IntPredicate goesOn) {
            this.file = file;
            this.goesOn = goesOn;
        }
    }

    private final Feed feed = requireNonNull(EXPECTED.get());
    private @Nullable Context<K, V> context;
    private long start;
    private long cpuStart;
    private double idleStart;

    static void expect(Feed feed, JobConf conf) {
        EXPECTED.set(feed);
        conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, SampleShuffle.class.getName());
    }

    @Override
    public void init(Context<K, V> ofTask) {
        context = ofTask;
    }

    @Override
    @SuppressWarnings("unchecked") // The file holds the job's own records.
    public RawKeyValueIterator run() throws IOException {
        Context<K, V> task = requireNonNull(context);
        JobConf conf = task.getJobConf();
        RawKeyValueIterator merged = Merger.merge(
                conf,
                FileSystem.getLocal(conf).getRaw(),
                (Class<K>) conf.getMapOutputKeyClass(),
                (Class<V>) conf.getMapOutputValueClass(),
                null,
                new Path[] {feed.file},
                false,
                2,
                feed.file.getParent(),
                conf.getOutputKeyComparator(),
                task.getReporter(),
                task.getSpilledRecordsCounter(),
                null,
                task.getMergePhase());
        idleStart = idleSeconds();
        cpuStart = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        start = System.nanoTime();
        return new Fed(merged, feed);
    }

    /** The merged records, for as long as the feed goes on. */
    private record Fed(RawKeyValueIterator merged, Feed feed) implements RawKeyValueIterator {
        @Override
        public boolean next() throws IOException {
            boolean hasMore = feed.goesOn.test(feed.records) && merged.next();
            feed.records += hasMore ? 1 : 0;
            return hasMore;
        }

        @Override
        public DataInputBuffer getKey() throws IOException {
            return merged.getKey();
        }

        @Override
        public DataInputBuffer getValue() throws IOException {
            return merged.getValue();
        }

        @Override
        public Progress getProgress() {
            return merged.getProgress();
        }

        @Override
        public void close() {}
    }

    @Override
    public void close() {
        feed.seconds = (System.nanoTime() - start) / 1e9;
        feed.cpuSeconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpuStart) / 1e9;
        feed.idleSeconds = idleSeconds() - idleStart;
    }

    private static double idleSeconds() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        threads.setThreadContentionMonitoringEnabled(true);
        ThreadInfo own = threads.getThreadInfo(Thread.currentThread().getId());
        long collecting = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
        return (double) (own.getWaitedTime() + own.getBlockedTime() + collecting) / 1000;
    }
}
