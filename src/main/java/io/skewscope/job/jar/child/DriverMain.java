package io.skewscope.job.jar.child;

import io.skewscope.base.error.Message;
import io.skewscope.base.error.Setting;
import io.skewscope.base.error.UserException;
import io.skewscope.base.guard.Child;
import io.skewscope.base.text.Printable;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.job.jar.overlay.HadoopHooks;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;

/**
 * The main class of the first child JVM. It runs a driver as {@code hadoop jar} does, in the user's folder, until the
 * driver submits a job.
 */
public final class DriverMain {
    private static final String PROPERTIES_FILE = "skewscope-site.xml";

    /** The driver to run. The properties are added to every {@code Configuration} that the driver creates. */
    public record ChildArguments(
            List<String> classpath, String mainClass, List<String> arguments, Map<String, String> properties)
            implements Serializable {}

    private DriverMain() {}

    public static void main(String[] arguments) throws IOException {
        Child child = Child.attach(arguments);
        RunFolder folder = new RunFolder(child.folder());
        ChildArguments childArguments = folder.get(ChildArguments.class).orElseThrow();
        HadoopHooks.start(new Changes(folder.root(), System.getProperty("user.dir"), Map.of()), child.guard());
        Submission.expect(folder, childArguments.classpath);
        try {
            child.guard().coverWholeJvm();
            addProperties(childArguments.properties, folder);
            ClassLoader loader = child.guard().loader(childArguments.classpath);
            Thread.currentThread().setContextClassLoader(loader);
            mainMethod(childArguments.mainClass, loader)
                    .invoke(null, (Object) childArguments.arguments.toArray(new String[0]));
        } catch (Throwable e) {
            folder.put(ChildFailure.of(
                    "The driver",
                    e,
                    "It ended with exit code 1 and submitted no job. Pass it the words that `hadoop jar` takes."));
            Child.halt(1);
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
