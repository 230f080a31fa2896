package io.skewscope.job.jar.task;

import io.skewscope.base.io.Workers;
import io.skewscope.job.jar.child.ChildFailure;
import io.skewscope.job.jar.child.MapTotals;
import io.skewscope.job.jar.sample.RecordLogs;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Really runs a job, as Hadoop's local runner does. Its output goes to the overlay, and so to the scratch folder. */
public final class WholeRun {
    /** The time of the slowest reducer, which the run leaves in the job's folder. */
    public record Slowest(double seconds) implements Serializable {}

    private final AtomicLong longestNanos = new AtomicLong();
    private final JobFiles job;
    private final JobConf conf;
    private final MapRunner maps;
    private final int threads;

    WholeRun(JobFiles job, JobConf conf, int threads, RecordLogs logs) {
        this.job = job;
        this.conf = conf;
        this.threads = threads;
        CountingCollector.keepOutput(conf);
        // The reducers share this JVM's heap, and each would otherwise plan to buffer its input in most of it.
        conf.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, Runtime.getRuntime().maxMemory() / (2L * threads));
        maps = new MapRunner(job, conf, logs);
    }

    /** Runs the job, leaves its counts and counters in its folder, and returns the maps' totals. */
    MapTotals run(List<Integer> splits) throws Exception {
        try (TaskScope master = new TaskScope(job, conf, TaskType.JOB_SETUP, 0)) {
            JobContextImpl context = new JobContextImpl(master.conf, master.id.getJobID());
            OutputCommitter committer = committer(master);
            committer.setupJob(context);
            MapTotals totals = maps.run(splits, threads);
            int reducers = conf.getNumReduceTasks();
            AtomicInteger next = new AtomicInteger();
            Workers.run(threads, () -> {
                for (int partition = next.getAndIncrement(); partition < reducers; partition = next.getAndIncrement()) {
                    reduce(partition);
                }
                return next;
            });
            Thread.currentThread().setContextClassLoader(master.conf.getClassLoader());
            committer.commitJob(context);
            job.folder().putCounters(new org.apache.hadoop.mapreduce.Counters(maps.counters));
            job.folder().put(new Slowest(longestNanos.get() / 1e9));
            return totals;
        }
    }

    private static OutputCommitter committer(TaskScope master) throws Exception {
        if (!master.conf.getUseNewMapper()) {
            return master.conf.getOutputCommitter();
        }
        TaskAttemptContext task = new TaskAttemptContextImpl(master.conf, master.id);
        return ReflectionUtils.newInstance(task.getOutputFormatClass(), master.conf)
                .getOutputCommitter(task);
    }

    /** Hadoop's shuffle uses a map's number as an index, and a sample's maps have gaps between their numbers. */
    private static Map<TaskAttemptID, MapOutputFile> numberedWithoutGaps(Map<TaskAttemptID, MapOutputFile> outputs) {
        Map<TaskAttemptID, MapOutputFile> numbered = new HashMap<>();
        new TreeMap<>(outputs)
                .forEach((id, file) -> numbered.put(
                        new TaskAttemptID(
                                new org.apache.hadoop.mapred.TaskID(id.getJobID(), TaskType.MAP, numbered.size()), 0),
                        file));
        return numbered;
    }

    private void reduce(int partition) {
        try (TaskScope scope = new TaskScope(job, conf, TaskType.REDUCE, partition)) {
            scope.conf.setNumMapTasks(maps.outputs.size());
            ReduceTask task =
                    new ReduceTask(job.folder().jobFile().toString(), scope.id, partition, maps.outputs.size(), 1);
            task.setLocalMapFiles(numberedWithoutGaps(maps.outputs));
            long start = System.nanoTime();
            maps.counters.incrAllCounters(scope.run(task));
            longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            FileUtils.deleteQuietly(scope.localFolder);
        } catch (Throwable e) {
            job.folder().fail(ChildFailure.of("Reducer " + partition, e, "The real job would fail there too."));
        }
    }
}
