package io.skewscope.job.jar.child;

import io.skewscope.base.guard.Guard;
import io.skewscope.key.count.Tally;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Runs one split through Hadoop's own {@code MapTask}. Each attempt has its own class loader, and so its own static
 * fields as in a real task's JVM, because many mappers reuse a static key that two threads would corrupt.
 */
final class MapAttempt {
    private final URLClassLoader loader;
    private final JobConf conf;
    private final MapTask task;
    private final File localFolder;
    private volatile Counters counters = new Counters();

    MapAttempt(RunFolder folder, SubmittedJob job, int split, JobConf shared, Guard guard) throws IOException {
        loader = guard.loader(job.classpathIn(folder));
        localFolder = folder.temporary().resolve("map-" + split).toFile();
        conf = new JobConf(shared);
        conf.setClassLoader(loader);
        conf.set("mapreduce.cluster.local.dir", localFolder.getPath());
        TaskAttemptID id = TaskAttemptID.forName("attempt_local_0001_m_" + split + "_0");
        JobSplit.TaskSplitIndex index = new JobSplit.TaskSplitIndex(
                "file:" + folder.splitFile(), job.splits().get(split).offset());
        task = new MapTask(folder.jobFile().toString(), id, split, index, 1);
        task.localizeConfiguration(conf);
        task.setConf(conf);
    }

    /** Returns the job's own configuration, changed so that the map output is counted and nothing is written. */
    static JobConf configuration(RunFolder folder, SubmittedJob job, int reducers) {
        JobConf conf = new JobConf(false);
        conf.addResource(new org.apache.hadoop.fs.Path(folder.jobFile().toUri()));
        conf.setNumReduceTasks(reducers);
        job.cachePlaces(folder).forEach(conf::set);
        conf.setUser(System.getProperty("user.name"));
        conf.setBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false);
        conf.setInt("mapreduce.task.skip.start.attempts", Integer.MAX_VALUE);
        DiscardedOutput.useIn(conf);
        CountingCollector.useIn(conf);
        return conf;
    }

    double progress() {
        return task.getProgress().get();
    }

    MapTotals run(Tally tally) throws Exception {
        Thread.currentThread().setContextClassLoader(loader);
        MapOutputCounter output = new MapOutputCounter(tally);
        CountingCollector.expect(output);
        task.run(conf, umbilical());
        MapTotals totals = new MapTotals(
                counters.getCounter(TaskCounter.MAP_INPUT_RECORDS),
                conf.getNumReduceTasks() == 0 ? counters.getCounter(TaskCounter.MAP_OUTPUT_RECORDS) : output.emitted(),
                output.shuffleBytes(),
                output.someValues(),
                output.combined() > 0 && counters.getCounter(TaskCounter.SPILLED_RECORDS) > output.combined());
        forgetClasses();
        FileUtils.deleteQuietly(localFolder);
        return totals;
    }

    /** Returns a stand-in for the application master, which keeps the counters and agrees to every request. */
    private TaskUmbilicalProtocol umbilical() {
        AMFeedback goOn = new AMFeedback();
        goOn.setTaskFound(true);
        return (TaskUmbilicalProtocol) Proxy.newProxyInstance(
                MapAttempt.class.getClassLoader(),
                new Class<?>[] {TaskUmbilicalProtocol.class},
                (self, call, arguments) -> {
                    if (call.getName().equals("statusUpdate") && arguments[1] instanceof TaskStatus status) {
                        counters = status.getCounters();
                    }
                    return call.getReturnType() == AMFeedback.class
                            ? goOn
                            : call.getReturnType() == boolean.class ? Boolean.TRUE : null;
                });
    }

    /**
     * Removes this task's classes from two static maps in Hadoop, which would otherwise keep them and everything in
     * their static fields alive.
     */
    @SuppressWarnings("ReferenceEquality")
    private void forgetClasses() throws ReflectiveOperationException, IOException {
        for (Object cache : List.of(
                FieldUtils.readStaticField(ReflectionUtils.class, "CONSTRUCTOR_CACHE", true),
                FieldUtils.readStaticField(WritableComparator.class, "comparators", true))) {
            ((Map<?, ?>) cache).keySet().removeIf(type -> ((Class<?>) type).getClassLoader() == loader);
        }
        loader.close();
    }
}
