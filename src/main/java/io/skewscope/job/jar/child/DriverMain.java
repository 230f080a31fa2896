package io.skewscope.job.jar.child;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.text.Figures;
import io.skewscope.base.text.Printable;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.jar.overlay.HadoopHooks;
import io.skewscope.sandbox.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * The main class of the first child JVM. It runs a driver as {@code hadoop jar} does, in the user's folder, and saves each job that it submits.
 */
public final class DriverMain {
    private static final String PROPERTIES_FILE = "skewscope-site.xml";

    /** A driver that has used no processor time for this long after a job is taken to be waiting for ever. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration IDLE_CPU = Duration.ofMillis(300);

    /**
     * The driver to run.
     *
     * @param properties the properties to add to every {@code Configuration} that the driver creates
     * @param maxJobs the number of jobs beyond which the driver is stopped
     * @param lastJob the number of the only job that is wanted, or null for all
     * @param changes what an earlier driver did to the files that this one sees
     */
    public record ChildArguments(
            List<String> classpath,
            String mainClass,
            List<String> arguments,
            Map<String, String> properties,
            int maxJobs,
            @Nullable Integer lastJob,
            Changes.Notes changes)
            implements Serializable {}

    private DriverMain() {}

    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        RunFolder folder = new RunFolder(child.folder());
        ChildArguments childArguments = folder.get(ChildArguments.class).orElseThrow();
        HadoopHooks.start(
                new Changes(folder.root(), System.getProperty("user.dir"), childArguments.changes), child.guard());
        StandInCluster.start(folder, childArguments);
        Thread watcher = new Thread(() -> stopWhenIdle(folder), "idle");
        watcher.setDaemon(true);
        watcher.start();
        try {
            child.guard().coverWholeJvm();
            addProperties(childArguments.properties, folder);
            ClassLoader loader = child.guard().loader(childArguments.classpath);
            Thread.currentThread().setContextClassLoader(loader);
            mainMethod(childArguments.mainClass, loader)
                    .invoke(null, (Object) childArguments.arguments.toArray(new String[0]));
        } catch (Throwable e) {
            folder.fail(
                    ChildFailure.of(
                            "The driver",
                            e,
                            StandInCluster.jobsSubmitted() > 0
                                    ? "Check that it does not fail under `hadoop jar` too."
                                    : "It ended with exit code 1 and submitted no job. Pass it the words that `hadoop jar` takes."));
        }
    }

    private static void stopWhenIdle(RunFolder folder) {
        for (Duration before = Duration.ZERO; ; ) {
            LockSupport.parkNanos(PATIENCE.toNanos());
            Duration used = ProcessHandle.current().info().totalCpuDuration().orElse(before.plus(PATIENCE));
            if (StandInCluster.jobsSubmitted() > 0
                    && used.minus(before).compareTo(IDLE_CPU) < 0
                    && !HadoopHooks.changes().unrun().ranSince(PATIENCE)) {
                folder.fail(new ChildFailure(
                        Message.of(
                                "It did nothing for %s, and did not end.",
                                Figures.duration((double) PATIENCE.toSeconds())),
                        null));
            }
            before = used;
        }
    }

    private static Method mainMethod(String name, ClassLoader loader) {
        try {
            Method main = Class.forName(name, true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            return main;
        } catch (ClassNotFoundException e) {
            throw new UserException(
                    Message.of(
                            "The class %s was not found. The first word for the jar is its main class, with its package; other jars go in %s.",
                            Printable.quoted(name, 80), Setting.CLASSPATH),
                    e);
        } catch (NoSuchMethodException e) {
            throw new UserException(Printable.quoted(name, 80) + " has no main method. Name the job's driver.", e);
        }
    }

    private static void addProperties(Map<String, String> properties, RunFolder folder) throws IOException {
        if (properties.isEmpty()) {
            return;
        }
        // The later of two default files wins, so Hadoop's own are added first.
        HdfsConfiguration.init();
        JobConf typed = new JobConf(false);
        properties.forEach(typed::set);
        try (OutputStream out = Files.newOutputStream(folder.patches().resolve(PROPERTIES_FILE))) {
            typed.writeXml(out);
        }
        Configuration.addDefaultResource(PROPERTIES_FILE);
    }
}
