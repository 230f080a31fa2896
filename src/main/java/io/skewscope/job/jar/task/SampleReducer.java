package io.skewscope.job.jar.task;

import io.skewscope.base.io.FileTrees;
import io.skewscope.engine.JobDefinition;
import io.skewscope.engine.classes.ObjectReader;
import io.skewscope.engine.classes.PartitionCall;
import io.skewscope.engine.classes.SameGroup;
import io.skewscope.engine.remedy.Remedy;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.job.jar.sample.GroupSample;
import io.skewscope.job.jar.sample.MergeTest;
import io.skewscope.job.jar.sample.RecordLogs;
import io.skewscope.job.jar.sample.Shuffled;
import io.skewscope.job.jar.sample.Trial;
import io.skewscope.job.proof.RowText;
import io.skewscope.job.proof.WritableText;
import io.skewscope.job.proof.WrittenRecords;
import io.skewscope.key.Key;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs the job's reducer on chosen groups, each time as a whole {@code ReduceTask} with the same loaded classes. */
final class SampleReducer implements MergeTest.Reducer, Closeable {
    /** The clock is read once for this many records, as it takes a part of a cheap reducer's time. */
    private static final int RECORDS_FOR_A_LOOK = 16;

    /** A reducer that holds less than this is taken to hold nothing, since Hadoop's own objects vary as much. */
    private static final long LEAST_HELD_BYTES = 48 << 10;

    /** All instances share one folder. */
    private static final AtomicInteger FILES = new AtomicInteger();

    /** Groups that were written to a file, ready for a task to read. */
    record Input(Path file, List<Integer> groupSizes) {
        int records() {
            return groupSizes.stream().mapToInt(size -> size).sum();
        }
    }

    private final JobFiles job;
    private final TaskScope scope;

    SampleReducer(JobFiles job, JobConf conf) {
        this(job, conf, 0);
    }

    private SampleReducer(JobFiles job, JobConf conf, int partition) {
        this.job = job;
        scope = new TaskScope(job, conf, TaskType.REDUCE, partition);
        if (!JobFiles.writesFiles(conf)) {
            DiscardedOutput.useIn(scope.conf);
        }
    }

    GroupSample sample(RecordLogs logs) throws IOException {
        RawComparator<?> sort = scope.conf.getOutputKeyComparator();
        boolean grouped = scope.conf.get(JobDefinition.GROUPING_COMPARATOR) != null
                || !scope.conf.getMapOutputKeyClass().getName().startsWith("org.apache.hadoop.io.")
                || scope.conf.get(JobDefinition.SORT_COMPARATOR) != null;
        return new GroupSample(
                logs,
                (one, other) -> SameGroup.compareBytes(sort, one, other),
                grouped ? new SameGroup(scope.conf) : Key::equals);
    }

    Map<Integer, String> mappers() throws IOException, ReflectiveOperationException {
        return job.mappers(scope.conf);
    }

    private Path newPath() {
        return new Path(new File(scope.localFolder, "sample-" + FILES.getAndIncrement()).toURI());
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
        HadoopHooks.changes().journal().rewind();
        conf.set(FileOutputFormat.OUTDIR, newPath().toString());
        Thread.currentThread().setContextClassLoader(conf.getClassLoader());
        scope.run(
                new ReduceTask(
                        job.folder().jobFile().toString(),
                        scope.id,
                        scope.id.getTaskID().getId(),
                        1,
                        1),
                conf);
        return feed;
    }

    @Override
    public Optional<List<Shuffled>> reduce(List<List<Shuffled>> groups) throws Exception {
        return captured(groups).records();
    }

    @Override
    public Optional<Map<Key, Double>> numbers(List<List<Shuffled>> groups) throws Exception {
        return captured(groups).numbers();
    }

    private CapturedOutput.Sink captured(List<List<Shuffled>> groups) throws Exception {
        JobConf conf = new JobConf(scope.conf);
        CapturedOutput.Sink sink = CapturedOutput.useIn(conf);
        run(write(groups), conf, records -> true);
        fileNames(conf).forEach(sink::noteFile);
        return sink;
    }

    @Override
    public boolean sharesAFile(List<List<Shuffled>> groups) throws Exception {
        try (SampleReducer other = new SampleReducer(job, scope.conf, 1)) {
            return !Collections.disjoint(fileNames(groups), other.fileNames(groups));
        }
    }

    private List<String> fileNames(List<List<Shuffled>> groups) throws Exception {
        JobConf conf = new JobConf(scope.conf);
        run(write(groups), conf, records -> true);
        return fileNames(conf);
    }

    private static List<String> fileNames(JobConf ran) throws IOException {
        return FileTrees.files(outputFolder(ran)).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .toList();
    }

    private static java.nio.file.Path outputFolder(JobConf conf) {
        return java.nio.file.Path.of(new Path(conf.get(FileOutputFormat.OUTDIR)).toUri());
    }

    @Override
    public String spell(Shuffled record) throws IOException {
        RowText row =
                new WritableText(scope.conf.getMapOutputKeyClass(), scope.conf).append(record.key(), new RowText());
        return new WritableText(scope.conf.getMapOutputValueClass(), scope.conf)
                .append(record.value(), row.exact("\t"))
                .spelled();
    }

    @Override
    public List<String> written(List<List<Shuffled>> groups) throws Exception {
        JobConf conf = new JobConf(scope.conf);
        WrittenRecords.useReadableFormat(conf);
        conf.setBoolean(FileOutputFormat.COMPRESS, false);
        run(write(groups), conf, records -> true);
        java.nio.file.Path folder = outputFolder(conf);
        List<java.nio.file.Path> files = FileTrees.files(folder).stream()
                .filter(file -> !WrittenRecords.isUnreadable(file)
                        || String.valueOf(file.getFileName()).startsWith("part-"))
                .toList();
        List<String> rows = new ArrayList<>();
        try (WrittenRecords all = new WrittenRecords(
                files, file -> folder.relativize(file).toString(), WrittenRecords.Places.OUTPUT, conf)) {
            for (WrittenRecords.Written record = all.next(); record != null; record = all.next()) {
                rows.add(record.row());
            }
        }
        return rows;
    }

    /** How many records a task had written when its input ended, and when it ended itself. */
    record Writes(int atEndOfInput, int atEnd) {}

    Writes writes(List<List<Shuffled>> groups) throws Exception {
        JobConf conf = new JobConf(scope.conf);
        CapturedOutput.Sink sink = CapturedOutput.useIn(conf);
        AtomicInteger whenLastAsked = new AtomicInteger(-1);
        Input input = write(groups);
        int all = input.records();
        run(input, conf, records -> {
            whenLastAsked.compareAndSet(-1, records == all ? sink.writes() : -1);
            return true;
        });
        return new Writes(whenLastAsked.get(), sink.writes());
    }

    /** Returns the job's partitioner at a count so high that only what it keeps together on purpose shares a partition. */
    ToIntFunction<Shuffled> buckets() throws Exception {
        JobConf conf = scope.conf;
        Object partitioner =
                ReflectionUtils.newInstance(conf.getClassByName(JobDefinition.partitionerClass(conf::get)), conf);
        ObjectReader keys = new ObjectReader(conf.getMapOutputKeyClass(), conf);
        ObjectReader values = new ObjectReader(conf.getMapOutputValueClass(), conf);
        PartitionCall call = PartitionCall.of(partitioner, conf.getUseNewMapper());
        return record -> Failable.getAsInt(
                () -> call.partition(keys.read(record.key()), values.read(record.value()), Remedy.Buckets.COUNT));
    }

    /** Times a task. Its input ends early once it has taken {@code longest}. */
    Trial time(Input input, Duration longest) throws Exception {
        long[] deadline = new long[1];
        // MultipleOutputs leaves the name of its last file in the configuration, so each task needs its own copy.
        SampleShuffle.Feed feed = run(input, new JobConf(scope.conf), records -> {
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
        // Only the clock shows work in another process. Otherwise it also counts the time that other programs took.
        boolean worksElsewhere = JobDefinition.isStreaming(scope.conf::get)
                || !job.guard().allowed().isEmpty()
                || ProcessHandle.current().children().findAny().isPresent();
        return new Trial(
                given,
                worksElsewhere ? feed.seconds : Math.min(feed.seconds, feed.cpuSeconds + feed.idleSeconds),
                feed.cpuSeconds);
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
