package io.skewscope.job.jar.task;

import java.io.Closeable;
import java.io.File;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTaskCompletionEventsUpdate;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * What a task would have to itself on a cluster: a class loader, and so its own static fields, a configuration and a
 * local folder. Many mappers reuse a static key, which two threads would corrupt.
 */
final class TaskScope implements Closeable {
    final JobConf conf;
    final TaskAttemptID id;
    final File localFolder;
    private final URLClassLoader loader;
    private volatile Counters counters = new Counters();

    TaskScope(JobFiles job, JobConf shared, TaskType type, int number) {
        loader = job.guard().loader(job.submitted().classpathIn(job.folder()));
        JobID jobId = JobID.forName(shared.get(MRJobConfig.ID));
        id = new TaskAttemptID(jobId.getJtIdentifier(), jobId.getId(), type, number, 0);
        localFolder = job.folder().temporary().resolve(id.toString()).toFile();
        conf = new JobConf(shared);
        conf.setClassLoader(loader);
        conf.set("mapreduce.cluster.local.dir", localFolder.getPath());
        Thread.currentThread().setContextClassLoader(loader);
    }

    /** Runs the task on this thread, and returns its counters. */
    Counters run(Task task) throws Exception {
        return run(task, conf);
    }

    /** Runs a task with a changed copy of {@link #conf}. */
    Counters run(Task task, JobConf own) throws Exception {
        task.localizeConfiguration(own);
        task.setConf(own);
        task.run(own, umbilical());
        return counters;
    }

    /** Returns a stand-in for the application master, which keeps the counters and agrees to every request. */
    private TaskUmbilicalProtocol umbilical() {
        AMFeedback goOn = new AMFeedback();
        goOn.setTaskFound(true);
        return (TaskUmbilicalProtocol) Proxy.newProxyInstance(
                TaskScope.class.getClassLoader(),
                new Class<?>[] {TaskUmbilicalProtocol.class},
                (self, call, arguments) -> {
                    if (call.getName().equals("statusUpdate") && arguments[1] instanceof TaskStatus status) {
                        counters = status.getCounters();
                    }
                    if (call.getReturnType() == MapTaskCompletionEventsUpdate.class) {
                        return new MapTaskCompletionEventsUpdate(TaskCompletionEvent.EMPTY_ARRAY, false);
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
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() {
        for (Object cache : Failable.get(() -> List.of(
                FieldUtils.readStaticField(ReflectionUtils.class, "CONSTRUCTOR_CACHE", true),
                FieldUtils.readStaticField(WritableComparator.class, "comparators", true)))) {
            ((Map<?, ?>) cache).keySet().removeIf(type -> ((Class<?>) type).getClassLoader() == loader);
        }
        // The loader stays open, since Hadoop keeps a file system that it loaded for the tasks that follow.
    }
}
