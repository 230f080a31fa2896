package io.skewscope.job.jar.child;

import static java.util.Objects.requireNonNull;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.sandbox.Child;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as a driver sees it. Every job is saved instead of submitted, and has succeeded at once. Questions about
 * the cluster itself, such as its size, go to the real one, and nothing there is ever changed.
 */
public final class StandInCluster implements InvocationHandler {
    private static final Map<JobID, JobStatus> SUBMITTED = new ConcurrentHashMap<>();
    private static @Nullable Driver driver;

    private final Configuration configuration;
    private @Nullable ClientProtocol real;

    private record Driver(RunFolder folder, DriverMain.ChildArguments arguments) {}

    private StandInCluster(Configuration configuration) {
        this.configuration = configuration;
    }

    static synchronized void start(RunFolder ofDriver, DriverMain.ChildArguments arguments) {
        driver = new Driver(ofDriver, arguments);
    }

    private static Driver driver() {
        return requireNonNull(driver);
    }

    static int jobsSubmitted() {
        return SUBMITTED.size();
    }

    /** Hadoop's patched {@code Cluster} calls this for its client. */
    public static ClientProtocol connect(Configuration configuration) {
        if (configuration.get("mapreduce.framework.name", "local").equals("local")) {
            // The local runner also sets one map task, and the old API's splits depend on that number.
            configuration.setInt(MRJobConfig.NUM_MAPS, 1);
        }
        return (ClientProtocol) Proxy.newProxyInstance(
                StandInCluster.class.getClassLoader(),
                new Class<?>[] {ClientProtocol.class},
                new StandInCluster(configuration));
    }

    /** Hadoop's patched {@code JobSubmitter} calls this. It ends the JVM if the driver must not go on. */
    public static synchronized JobStatus submit(Job job) throws IOException {
        DriverMain.ChildArguments arguments = driver().arguments;
        RunFolder own = driver().folder;
        int number = SUBMITTED.size() + 1;
        if (number > arguments.maxJobs()) {
            own.fail(new ChildFailure(
                    Message.of("It goes on submitting. To follow it further, raise %s.", Setting.MAX_JOBS), null));
        }
        JobID id = new JobID("local", number);
        try {
            new Submission(own.ofJob(number), arguments.classpath()).save(job, id);
        } catch (Throwable e) {
            own.fail(ChildFailure.of(
                    number == 1 ? "Submitting the job" : "Submitting job " + number,
                    e,
                    "Check its input and its cache files."));
        }
        if (Objects.equals(arguments.lastJob(), number)) {
            Child.halt(0);
        }
        JobStatus status = new JobStatus(
                id, 1, 1, 1, 1, JobStatus.State.SUCCEEDED, JobPriority.NORMAL, job.getUser(), job.getJobName(), "", "");
        SUBMITTED.put(id, status);
        return status;
    }

    @Override
    public @Nullable Object invoke(Object self, Method call, Object @Nullable [] arguments) throws Throwable {
        Object subject = arguments == null ? null : arguments[0];
        JobStatus job = subject instanceof JobID id ? SUBMITTED.get(id) : null;
        String name = call.getName();
        if (name.equals("getSystemDir") || name.equals("getStagingAreaDir")) {
            return driver().folder.temporary().toUri().toString();
        }
        if (job != null && name.equals("getJobStatus")) {
            return job;
        }
        if (job != null && name.equals("getJobCounters")) {
            HadoopHooks.changes().unrun().run(job.getJobID().getId());
            return driver().folder.ofJob(job.getJobID().getId()).counters();
        }
        if (job == null && !(subject instanceof TaskAttemptID) && name.startsWith("get")) {
            try {
                return call.invoke(real(), arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }
        Class<?> result = call.getReturnType();
        return result.isArray()
                ? Array.newInstance(result.getComponentType(), 0)
                : Array.get(Array.newInstance(result == void.class ? Object.class : result, 1), 0);
    }

    private synchronized ClientProtocol real() throws IOException {
        for (ClientProtocolProvider provider : ServiceLoader.load(ClientProtocolProvider.class)) {
            real = real == null ? provider.create(configuration) : real;
        }
        if (real == null) {
            throw new IOException("No client was found for mapreduce.framework.name "
                    + configuration.get("mapreduce.framework.name"));
        }
        return real;
    }
}
