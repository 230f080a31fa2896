package io.skewscope.job.jar.task;

import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.classes.SameGroup;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.job.jar.sample.Trial;
import io.skewscope.key.Key;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs the job's reducer on chosen groups, each time as a whole {@code ReduceTask} with the same loaded classes. */
final class SampleReducer implements Closeable {
    /** The clock is read once for this many records, as it takes a part of a cheap reducer's time. */
    private static final int RECORDS_FOR_A_LOOK = 16;

    /** A reducer that holds less than this is taken to hold nothing, since Hadoop's own objects vary as much. */
    private static final long LEAST_HELD_BYTES = 48 << 10;

    /** Groups that were written to a file, ready for a task to read. */
    record Input(Path file, List<Integer> groupSizes) {
        int records() {
            return groupSizes.stream().mapToInt(size -> size).sum();
        }
    }

    private final JobFiles job;
    private final TaskScope scope;
    private int files;

    SampleReducer(JobFiles job, JobConf conf) {
        this.job = job;
        scope = new TaskScope(job, conf, TaskType.REDUCE, 0);
        if (!JobFiles.writesFiles(conf)) {
            DiscardedOutput.useIn(scope.conf);
        }
    }

    @SuppressWarnings("unchecked") // The comparators only receive the job's own keys.
    GroupSample sample(RecordLogs logs) throws IOException {
        RawComparator<Object> sort = scope.conf.getOutputKeyComparator();
        boolean grouped = scope.conf.get(JobDefinition.GROUPING_COMPARATOR) != null
                || !scope.conf.getMapOutputKeyClass().getName().startsWith("org.apache.hadoop.io.")
                || scope.conf.get(JobDefinition.SORT_COMPARATOR) != null;
        return new GroupSample(
                logs,
                (one, other) -> sort.compare(
                        one.array(), one.offset(), one.length(), other.array(), other.offset(), other.length()),
                grouped ? new SameGroup(scope.conf) : Key::equals);
    }

    private Path newPath() {
        return new Path(new File(scope.localFolder, "sample-" + files++).toURI());
    }

    Input write(List<List<Shuffled>> groups) throws IOException {
        Path file = newPath();
        DataInputBuffer key = new DataInputBuffer();
        DataInputBuffer value = new DataInputBuffer();
        IFile.Writer<?, ?> out = new IFile.Writer<>(
                scope.conf, FileSystem.getLocal(scope.conf).getRaw().create(file), null, null, null, null, true);
        for (List<Shuffled> group : groups) {
            for (Shuffled record : group) {
                key.reset(
                        record.key().array(),
                        record.key().offset(),
                        record.key().length());
                value.reset(
                        record.value().array(),
                        record.value().offset(),
                        record.value().length());
                out.append(key, value);
            }
        }
        out.close();
        return new Input(file, groups.stream().map(List::size).toList());
    }

    private SampleShuffle.Feed run(Input input, JobConf conf, IntPredicate goesOn) throws Exception {
        SampleShuffle.Feed feed = new SampleShuffle.Feed(input.file, goesOn);
        SampleShuffle.expect(feed, conf);
        conf.set(FileOutputFormat.OUTDIR, newPath().toString());
        scope.run(new ReduceTask(job.folder().jobFile().toString(), scope.id, 0, 1, 1), conf);
        return feed;
    }

    /** Returns what the reducer writes for the groups, or empty if that is not of the types that it reads. */
    Optional<List<Shuffled>> output(List<List<Shuffled>> groups) throws Exception {
        JobConf conf = new JobConf(scope.conf);
        CapturedOutput.Sink sink = CapturedOutput.useIn(conf);
        run(write(groups), conf, records -> true);
        return sink.records();
    }

    /** Times a task. Its input ends early once it has taken {@code longest}. */
    Trial time(Input input, Duration longest) throws Exception {
        long[] deadline = new long[1];
        SampleShuffle.Feed feed = run(input, scope.conf, records -> {
            if (records == 0) {
                deadline[0] = System.nanoTime() + longest.toNanos();
            }
            return (records > RECORDS_FOR_A_LOOK && records % RECORDS_FOR_A_LOOK != 0)
                    || System.nanoTime() < deadline[0];
        });
        List<Integer> given = new ArrayList<>();
        for (int left = feed.records; left > 0; left -= given.get(given.size() - 1)) {
            given.add(Math.min(left, input.groupSizes.get(given.size())));
        }
        return new Trial(given, feed.seconds, feed.cpuSeconds);
    }

    /**
     * Returns the bytes that the reducer holds for each record of one group. The heap is read as the last value is
     * taken, since by the time that the reducer writes, its list may be dead.
     */
    double heldPerRecord(Input group) throws Exception {
        int last = group.records();
        int first = last / 4;
        // An output format may buffer what it is given, which is not the group's doing.
        JobConf conf = new JobConf(scope.conf);
        DiscardedOutput.useIn(conf);
        long[] held = new long[2];
        int given = run(group, conf, records -> {
                    if (records == first || records == last) {
                        System.gc();
                        held[records == first ? 0 : 1] = ManagementFactory.getMemoryPoolMXBeans().stream()
                                .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP
                                        && pool.getCollectionUsage() != null)
                                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                                .sum();
                    }
                    return true;
                })
                .records;
        long growth = held[1] - held[0];
        return given < last || growth < LEAST_HELD_BYTES ? 0 : growth / (double) (last - first);
    }

    @Override
    public void close() throws IOException {
        scope.close();
    }
}
