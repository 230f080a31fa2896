package io.skewscope.job.jar.child;

import io.skewscope.base.io.Serialized;
import io.skewscope.job.ReducerFindings;
import io.skewscope.job.jar.overlay.Changes;
import io.skewscope.sandbox.Child;
import io.skewscope.sandbox.ChildProcess;
import io.skewscope.sandbox.GuardedJvm;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Counters;

/**
 * The scratch folder through which Skewscope's JVM and its child JVMs exchange files. The driver has one, and so has each of its jobs. On a cluster, each map task gets
 * a copy.
 */
public record RunFolder(Path root) {
    /** Returns the folder that holds Hadoop's patched classes and the user's properties. */
    public Path patches() {
        return root.resolve("patches");
    }

    /** Returns the folder for the jars and classes from inside the job's jar, and for copies of its cache files. */
    public Path lib() {
        return root.resolve("lib");
    }

    /** Returns the map tasks' working folder, which holds their cache files. */
    public Path work() {
        return root.resolve("work");
    }

    /** Returns the folder of the driver's job with this number. */
    public RunFolder ofJob(int number) {
        return new RunFolder(root.resolve("job-" + number));
    }

    public Path credentials() {
        return root.resolve("credentials");
    }

    public void putCounters(Counters counters) throws IOException {
        Files.write(root.resolve("counters"), WritableUtils.toByteArray(counters));
    }

    /** Returns the counters of a job that has really run. */
    Counters counters() throws IOException {
        Counters counters = new Counters();
        counters.readFields(
                new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(root.resolve("counters")))));
        return counters;
    }

    /** Leaves the failure for Skewscope's JVM, and ends this one. */
    public void fail(ChildFailure failure) {
        synchronized (RunFolder.class) {
            Failable.run(() -> put(failure));
            Child.halt(1);
        }
    }

    /** Removes what an earlier child JVM left, so that it is not taken for the next one's. */
    public void clearResults() throws IOException {
        for (Path file : List.of(
                file(ChildFailure.class),
                file(MapTotals.class),
                file(ReducerFindings.class),
                file(MapProgress.class),
                root.resolve(ChildProcess.STOP_FILE))) {
            Files.deleteIfExists(file);
        }
    }

    Path counts() {
        return root.resolve("counts");
    }

    public Path temporary() {
        return GuardedJvm.temporaryFolder(root);
    }

    public Path jobFile() {
        return root.resolve("job.xml");
    }

    public Path splitFile() {
        return root.resolve("job.split");
    }

    /** Returns the parts of this folder that map tasks on another machine need. */
    public List<Path> ofTheJob() {
        return Stream.of(
                        patches(),
                        lib(),
                        jobFile(),
                        splitFile(),
                        root.resolve(Changes.FOLDER),
                        file(SubmittedJob.class))
                .filter(Files::exists)
                .toList();
    }

    /** Saves a value for another JVM to read, in a file that is named after the value's class. */
    public void put(Serializable value) throws IOException {
        Path file = file(value.getClass());
        // The other JVM may look for the file at any moment.
        Files.move(
                Files.write(root.resolve(file.getFileName() + ".new"), Serialized.write(value)),
                file,
                StandardCopyOption.ATOMIC_MOVE);
    }

    public <T> Optional<T> get(Class<T> type) throws IOException {
        return Files.exists(file(type))
                ? Optional.of(Serialized.read(Files.readAllBytes(file(type)), type))
                : Optional.empty();
    }

    private Path file(Class<?> type) {
        return root.resolve(type.getName());
    }
}
